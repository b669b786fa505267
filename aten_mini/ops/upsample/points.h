#pragma once

#include <aten_mini/ops/formula.h>

// From a point between the pixels to those around it, on every backend.

namespace at::inline mini::detail {

/// Up to N positions along one dimension, with their weights.
template <class T, int N>
struct AxisTaps {
  /// Keeps it only if it is inside. It does not branch, as the edges come unforeseen.
  AT_HOST_DEVICE void add(int64_t position, T weight, int64_t size) {
    positions[count] = position;
    weights[count] = weight;
    count += static_cast<uint64_t>(position) < static_cast<uint64_t>(size) ? 1 : 0;
  }

  int count = 0;
  int64_t positions[N];
  T weights[N];
};

/// The integer at or below `x`. Whatever is far outside any image, or NaN, becomes a negative one.
template <class T>
AT_HOST_DEVICE int64_t floor_of(T x) {
  const auto whole = static_cast<int64_t>(x > -8 && x < T(0x1p60) ? x : -8);
  return whole - (static_cast<T>(whole) > x ? 1 : 0);
}

/// To the nearest integer, and halves away from zero.
template <class T>
AT_HOST_DEVICE T round_away(T x) {
  const T whole = formula::trunc(x);
  return formula::abs(x - whole) >= T(0.5) ? whole + formula::copysign(T(1), x) : whole;
}

/// The neighbours of `x` among `size` positions.
template <class T>
AT_HOST_DEVICE AxisTaps<T, 2> linear_taps(T x, int64_t size) {
  const int64_t first = floor_of(x);
  const T fraction = x - static_cast<T>(first);
  AxisTaps<T, 2> taps;
  taps.add(first, 1 - fraction, size);
  taps.add(first + 1, fraction, size);
  return taps;
}

}  // namespace at::inline mini::detail
