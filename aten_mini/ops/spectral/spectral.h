#pragma once

#include <cstdint>

namespace at::inline mini::native {

/// The values of `normalization`: what a transform is divided by.
inline constexpr int64_t kUnscaled = 0;
inline constexpr int64_t kByRootOfLength = 1;
inline constexpr int64_t kByLength = 2;

/// A sum of squared windows that is smaller counts as 0, by which nothing can be divided.
inline constexpr double kLeastOverlap = 1e-11;

}  // namespace at::inline mini::native
