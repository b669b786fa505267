#pragma once

#include <aten_mini/core/philox.h>
#include <aten_mini/cpu/target.h>

namespace at::inline mini::detail {

/// Both loops round their count up to a multiple of this many words, and need room for that.
inline constexpr int64_t kRandomWordStep = 64;

struct RandomLoops {
  /// Writes the first `count` words of `stream`.
  void (*philox)(uint32_t* words, Philox stream, int64_t count);
  /// Scales and shifts `Normal<float>::standard_pair` of each two words. Returns a deviation that
  /// is negative or NaN, or else 0.
  float (*normal)(float* values, const uint32_t* words, const float* mean, const float* std,
                  int64_t count);
};

template <cpu::Target T>
struct RandomKernel {
  static const RandomLoops loops;
};

}  // namespace at::inline mini::detail
