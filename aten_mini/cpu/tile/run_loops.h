#pragma once

#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// Loops that write a dense run of `count` elements, which `from` does not overlap.
struct RunLoops {
  using Move = void (*)(char* to, const char* from, int64_t count);

  /// For elements of 1, 2, 4 and 8 bytes. Repeats the element at `from`.
  Move fill[4];
  /// Reads from `from` downwards.
  Move reverse[4];
};

template <cpu::Target T>
struct RunKernel {
  static const RunLoops loops;
};

}  // namespace at::inline mini::detail
