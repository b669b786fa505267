#pragma once

#include <cstdint>

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

inline constexpr int64_t kWindowBytes = 16;

/// A gather whose sources lie close together, for elements of any size. Piece i of the output is 16
/// bytes, picked by `picks[i]` from the window of 16 bytes at `from + starts[i]`.
struct WindowGatherLoops {
  /// Null on a target without a byte shuffle.
  void (*gather)(char* to, const char* from, const int64_t* starts, const uint8_t* picks,
                 int64_t pieces);
};

template <cpu::Target T>
struct WindowGatherKernel {
  static const WindowGatherLoops loops;
};

}  // namespace at::inline mini::detail
