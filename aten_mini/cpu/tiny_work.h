#pragma once

#include <aten_mini/cpu/loop_tables.h>

// Note [Tiny work and AVX-512]
// After any 512-bit instruction, some CPUs lower their clock for most of a millisecond. That makes
// a program of tiny calls a third slower, and gains it nothing. So tiny work uses the AVX2 loops,
// wherever its result may depend on its size or is the same in both.

namespace at::inline mini::detail {

/// Like `active_loops`, for work on that many elements.
template <class Loops>
AT_INLINE const Loops& loops_for(int64_t elements, const Loops* const* by_target) {
  constexpr int64_t kTinyElements = 64;
  const int target = active_target();
  if (target != static_cast<int>(cpu::Target::Avx512) || elements > kTinyElements)
    return *by_target[target];
  const Loops& narrow = *by_target[target - 1];
  if constexpr (std::is_same_v<Loops, PointwiseLoops>) {
    if (!narrow.is_algebraic) return *by_target[target];
  }
  return narrow;
}

}  // namespace at::inline mini::detail
