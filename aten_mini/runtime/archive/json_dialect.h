#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace at::inline mini::runtime::detail {

/// Python's `json` module writes two things that the standard forbids: the bare words NaN, Infinity
/// and -Infinity, and half of a surrogate pair, as for a file name that is not UTF-8.
struct StandardJson {
  /// Of the same length, with `0.0` for each such word and U+FFFD for each such half.
  std::string text;
  /// What the words stood for, by how many numbers come before each.
  std::unordered_map<size_t, double> numbers;
};

StandardJson standardize(std::string_view text);

}  // namespace at::inline mini::runtime::detail
