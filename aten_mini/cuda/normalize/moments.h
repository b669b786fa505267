#pragma once

#include <aten_mini/ops/formula.h>

namespace at::inline mini::detail::gpu {

/// Of some values: their number, their mean, and the sum of their squared distances from it.
template <class T>
struct Moments {
  /// Those of both sets together (Chan, Golub and LeVeque, 1979).
  static AT_HOST_DEVICE Moments join(Moments a, Moments b) {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const T count = a.count + b.count;
    const T distance = b.mean - a.mean;
    const T shift = distance * (b.count / count);
    // The distance from an infinite mean would make it NaN.
    const T mean = distance - distance == 0 ? a.mean + shift : (a.mean + b.mean) / 2;
    return {count, mean, a.squares + b.squares + distance * shift * a.count};
  }

  AT_HOST_DEVICE T inverse_deviation(T eps) const {
    return 1 / formula::sqrt(squares / count + eps);
  }

  T count;
  T mean;
  T squares;
};

}  // namespace at::inline mini::detail::gpu
