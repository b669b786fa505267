#pragma once

#include <aten_mini/ops/convolution/pooled_inputs.h>
#include <aten_mini/ops/upsample/points.h>

// What the bins of a region of interest read along one dimension, on every backend.

namespace at::inline mini::detail {

/// Whether the first number of a region names an image of the batch.
template <class T>
AT_HOST_DEVICE bool is_in_batch(T image, int64_t batch) {
  return image > -1 && image < static_cast<double>(batch);
}

/// Those of `roi_align`, along a dimension of `size`.
struct AlignedBins {
  /// Calls `use(position, weight)` once for each position that the bin's samples read, in order.
  /// The region goes from `from` to `to`, before scaling.
  template <class T, class Use>
  AT_HOST_DEVICE void for_each_tap(T from, T to, int64_t bin, const Use& use) const {
    const T shift = is_aligned ? 0.5 : 0;
    const T start = from * static_cast<T>(scale) - shift;
    const T length = to * static_cast<T>(scale) - shift - start;
    const T width = (!is_aligned && length < 1 ? 1 : length) / static_cast<T>(count);
    const T extent = formula::abs(width);
    const bool is_fixed = sampling_ratio > 0;
    const T samples = is_fixed ? static_cast<T>(sampling_ratio) : formula::ceil(width);
    const T low = start + static_cast<T>(bin) * width + formula::minimum(width, T(0));
    // A region may be far larger than the image, so only the samples near that are visited.
    const T skipped =
        is_fixed ? 0 : formula::maximum(formula::floor((-1 - low) / (extent / samples)) - 1, T(0));
    const int64_t most = is_fixed ? sampling_ratio : 2 * size + 8;

    // Samples ascend, so only the two neighbours of the latest can still gain weight.
    int64_t position = 0;
    int open = 0;
    T weight = 0;
    T next_weight = 0;
    for (int64_t i = 0;; ++i) {
      const bool is_done = !(i < most && skipped + static_cast<T>(i) < samples);
      const T x = low + (skipped + static_cast<T>(i) + T(0.5)) * extent / samples;
      if (!is_done && !(x >= -1 && x <= static_cast<T>(size))) continue;
      const T inside = formula::clamp(x, T(0), static_cast<T>(size - 1));
      const int64_t first = is_done ? size : floor_of(inside);
      for (; open > 0 && position < first; --open, ++position) {
        if (position < size) use(position, weight);
        weight = next_weight;
        next_weight = 0;
      }
      if (is_done) return;
      const T fraction = inside - static_cast<T>(first);
      position = first;
      open = 2;
      weight += 1 / samples * (1 - fraction);
      next_weight += 1 / samples * fraction;
    }
  }

  int64_t count;
  int64_t size;
  double scale;
  int64_t sampling_ratio;
  bool is_aligned;
};

/// One of the `bins` of `roi_pool`, for a region from `low` to `high`, both rounded and included.
template <class T>
AT_HOST_DEVICE PooledInputs bin_inputs(T low, T high, int64_t bin, int64_t bins, int64_t size) {
  const T first = round_away(low);
  const T width = formula::maximum(round_away(high) - first + 1, T(1)) / static_cast<T>(bins);
  const auto clipped = [&](T offset) {
    return formula::clamp<int64_t>(floor_of(formula::minimum(first + offset, static_cast<T>(size))),
                                   0, size);
  };
  return {clipped(formula::floor(static_cast<T>(bin) * width)),
          clipped(formula::ceil(static_cast<T>(bin + 1) * width))};
}

}  // namespace at::inline mini::detail
