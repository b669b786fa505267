#pragma once

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// The weight in Keys's cubic convolution of an input at a distance `x`, from 0 to 2.
template <class T>
AT_HOST_DEVICE T cubic_weight(T x, T a = -0.75) {
  return x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4);
}

}  // namespace at::inline mini::detail
