#pragma once

#include <cstddef>

#include <aten_mini/core/error.h>

// What a file may hold. docs/limits.md lists these.

namespace at::inline mini::runtime::detail {

inline constexpr size_t kMaxRecords = 1'000'000;
inline constexpr size_t kMaxJsonBytes = size_t{256} << 20U;
inline constexpr size_t kMaxJsonValues = 20'000'000;
inline constexpr size_t kMaxJsonDepth = 160;
inline constexpr size_t kMaxPickleValues = 10'000'000;
inline constexpr size_t kMaxPickledNameBytes = 1000;
inline constexpr size_t kMaxNodes = 100'000;
inline constexpr size_t kMaxExpressionBytes = 65'536;
inline constexpr size_t kMaxExpressionDepth = 64;

/// Refuses a file that PyTorch cannot have written.
template <class... Parts>
[[noreturn]] void fail_damaged(const Parts&... parts) {
  fail<ValueError>("the file is damaged: ", parts..., ". Copy or export it again");
}

template <class... Parts>
void check_intact(bool condition, const Parts&... parts) {
  if (!condition) fail_damaged(parts...);
}

inline void check_limit(size_t count, size_t limit, const char* what) {
  check<ValueError>(count <= limit, "the file exceeds the limit of ", limit, " ", what,
                    ". If it is not damaged, export the model in parts");
}

}  // namespace at::inline mini::runtime::detail
