#pragma once

#include <string>
#include <string_view>

namespace at::inline mini::runtime::detail {

/// `text` from a file, fit for a message or a terminal: control characters and bytes that are not
/// UTF-8 are escaped, and what is beyond any honest length is cut off.
std::string printable(std::string_view text);

}  // namespace at::inline mini::runtime::detail
