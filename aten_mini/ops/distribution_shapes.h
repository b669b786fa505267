#pragma once

#include <aten_mini/core/scalar_type.h>

namespace at::inline mini::distribution {

/// A distribution that is a function of another's draws: of standard normal ones for `LogNormal`,
/// and else of those that are uniform from `kLeastDraw` up to 1.
struct Shape {
  enum class Kind : uint8_t { Exponential, Geometric, LogNormal, Cauchy };

  /// Above 0, so that no exponential draw is 0 or infinite. Sampling by the largest quotient of a
  /// chance and such a draw relies on that.
  template <class T>
  static constexpr double kLeastDraw = sizeof(T) == sizeof(float) ? 0x1p-25 : 0x1p-54;

  /// The dtype of the draws for an output of `dtype`.
  static constexpr ScalarType draw_dtype(ScalarType dtype) {
    return isFloatingType(dtype) ? compute_dtype(dtype) : kDouble;
  }

  Kind kind;
  double location;
  double scale;
};

}  // namespace at::inline mini::distribution
