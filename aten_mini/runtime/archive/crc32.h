#pragma once

#include <cstdint>
#include <string_view>

#include <aten_mini/core/macros.h>

namespace at::inline mini::runtime::detail {

/// The CRC-32 of a zip record. `previous` is that of the bytes before these.
AT_API uint32_t crc32(std::string_view bytes, uint32_t previous = 0);

}  // namespace at::inline mini::runtime::detail
