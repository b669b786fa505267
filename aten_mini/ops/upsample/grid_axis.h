#pragma once

#include <aten_mini/ops/upsample/cubic.h>
#include <aten_mini/ops/upsample/points.h>

// The coordinates of sampling grids, on every backend.

namespace at::inline mini::detail {

// In the order of `interpolation_mode` and `padding_mode`.
enum class GridInterpolation : uint8_t { Linear, Nearest, Cubic };
enum class GridPadding : uint8_t { Zeros, Border, Reflection };

struct GridModes {
  GridInterpolation interpolation;
  GridPadding padding;
  bool align_corners;
};

/// From a grid's coordinate, where -1 and 1 are the edges, to the positions along one dimension.
template <class T>
class GridAxis {
 public:
  GridAxis(int64_t size, GridModes modes)
      : size_(size),
        padding_(modes.padding),
        last_(static_cast<T>(size - 1)),
        margin_(modes.align_corners ? 0 : 0.5),
        span_(last_ + 2 * margin_) {}

  AT_HOST_DEVICE AxisTaps<T, 2> linear(T coordinate) const {
    return linear_taps(padded(position(coordinate)), size_);
  }

  AT_HOST_DEVICE AxisTaps<T, 1> nearest(T coordinate) const {
    const T x = padded(position(coordinate));
    const int64_t below = floor_of(x);
    const T fraction = x - static_cast<T>(below);
    AxisTaps<T, 1> taps;
    taps.add(below + (fraction > T(0.5) || (fraction == T(0.5) && below % 2 != 0) ? 1 : 0), 1,
             size_);
    return taps;
  }

  /// Here each tap is padded, and not the point.
  AT_HOST_DEVICE AxisTaps<T, 4> cubic(T coordinate) const {
    const T x = position(coordinate);
    const T whole = formula::abs(x) < T(0x1p30) ? static_cast<T>(floor_near(x)) : x;
    const T fraction = x - whole;
    AxisTaps<T, 4> taps;
    taps.add(floor_of(padded(whole - 1)), cubic_weight(1 + fraction), size_);
    taps.add(floor_of(padded(whole)), cubic_weight(fraction), size_);
    taps.add(floor_of(padded(whole + 1)), cubic_weight(1 - fraction), size_);
    taps.add(floor_of(padded(whole + 2)), cubic_weight(2 - fraction), size_);
    return taps;
  }

 private:
  static AT_HOST_DEVICE T least(T a, T b) { return b < a ? b : a; }

  static AT_HOST_DEVICE int32_t floor_near(T x) {
    const auto whole = static_cast<int32_t>(x);
    return whole - (static_cast<T>(whole) > x ? 1 : 0);
  }

  AT_HOST_DEVICE T position(T coordinate) const { return (coordinate + 1) * (span_ / 2) - margin_; }

  AT_HOST_DEVICE T padded(T x) const {
    if (padding_ == GridPadding::Zeros) return x;
    if (padding_ == GridPadding::Reflection) {
      T distance = formula::abs(x + margin_);
      if (distance > 2 * span_) distance = formula::fmod(distance, 2 * span_);
      x = least(distance, 2 * span_ - distance) - margin_;
    }
    return x > 0 ? least(x, last_) : 0;
  }

  int64_t size_;
  GridPadding padding_;
  T last_;
  /// How far the edges lie beyond the outer positions, and from one another.
  T margin_;
  T span_;
};

/// The coordinate of position `i` of `size`.
template <class T>
AT_HOST_DEVICE T grid_coordinate(int64_t i, int64_t size, bool align_corners) {
  if (size == 1) return 0;
  return static_cast<T>(static_cast<double>(2 * i + 1 - size) /
                        static_cast<double>(size - (align_corners ? 1 : 0)));
}

}  // namespace at::inline mini::detail
