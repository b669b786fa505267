#pragma once

#include <aten_mini/core/philox.h>
#include <aten_mini/cpu/target.h>
#include <aten_mini/ops/distribution_shapes.h>

namespace at::inline mini::detail {

/// The loops round their count up to a multiple of this many words, and need room for that.
inline constexpr int64_t kRandomWordStep = 64;

struct RandomLoops {
  /// Writes the first `count` words of `stream`.
  void (*philox)(uint32_t* words, Philox stream, int64_t count);
  /// Scales and shifts `Normal<float>::standard_pair` of each two words. Returns a deviation that
  /// is negative or NaN, or else 0.
  float (*normal)(float* values, const uint32_t* words, const float* mean, const float* std,
                  int64_t count);
  /// Gives draws another distribution, in place.
  void (*shape_floats)(float* values, int64_t count, distribution::Shape shape);
  void (*shape_doubles)(double* values, int64_t count, distribution::Shape shape);
};

template <cpu::Target T>
struct RandomKernel {
  static const RandomLoops loops;
};

}  // namespace at::inline mini::detail
