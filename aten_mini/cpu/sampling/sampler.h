#pragma once

#include <algorithm>

#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/vec/vec.h>
#include <aten_mini/ops/upsample/points.h>

// Sampling at points that values choose: grids, regions and deformed kernels. A point is a weighted
// sum of some pixels. Those are found once for all channels, which are the vectors' lanes.

namespace at::inline mini::detail {

template <class T>
struct WeightedPixel {
  /// Its row-major position in the image.
  int64_t pixel;
  T weight;
};

/// A channels-last batch in its compute dtype, from which whole vectors of the channels of any of
/// `groups` can be read.
TensorBase with_dense_pixels(const TensorBase& images, int64_t groups = 1);

/// Writes the pixels of each of `rows` and `columns` from `to` on, and returns their end.
template <class T, int N>
AT_INLINE WeightedPixel<T>* cross(WeightedPixel<T>* to, const AxisTaps<T, N>& rows,
                                  const AxisTaps<T, N>& columns, int64_t width, T scale = 1,
                                  int64_t first_row = 0) {
  for (int i = 0; i < rows.count; ++i) {
    const int64_t row = (first_row + rows.positions[i]) * width;
    for (int j = 0; j < columns.count; ++j)
      *to++ = {row + columns.positions[j], scale * rows.weights[i] * columns.weights[j]};
  }
  return to;
}

/// Samples some channels of one image from `with_dense_pixels`.
template <class T>
class Sampler {
 public:
  /// A pixel has `pitch` elements, and a point at most `most_pixels` pixels.
  Sampler(int64_t channels, int64_t pitch, int64_t most_pixels)
      : channels_(channels),
        pitch_(pitch),
        row_((channels + kLanes - 1) / kLanes * kLanes),
        block_(std::clamp<int64_t>(kBlockElements / row_, 16, 256)),
        pixels_(most_pixels),
        sums_(block_ * row_) {}

  /// Fills `count` rows of `out`, whose columns are the channels. `find(to)` writes the pixels of
  /// the next point, and returns their end.
  template <class F>
  void run(const T* image, int64_t count, const Matrix& out, F find) const {
    const Matrix sums = {Tile::packed(sums_.data(), row_, sizeof(T)), dtype_of<T>};
    for (int64_t done = 0; done < count; done += block_) {
      const int64_t points = std::min(block_, count - done);
      for (int64_t i = 0; i < points; ++i) {
        const WeightedPixel<T>* end = find(pixels_.data());
        T* to = sums_.data() + i * row_;
        int64_t channel = 0;
        for (; channel + 4 * kLanes <= row_; channel += 4 * kLanes)
          add<4>(to + channel, image + channel, end);
        for (; channel < row_; channel += kLanes) add<1>(to + channel, image + channel, end);
      }
      sums.copy_to(out.from(done, 0), {channels_, points});
    }
  }

 private:
  using V = cpu::Vec<T>;
  static constexpr int64_t kLanes = V::kLanes;
  static constexpr int64_t kBlockElements = 4096;

  template <int Vectors>
  AT_INLINE void add(T* to, const T* image, const WeightedPixel<T>* end) const {
    V totals[Vectors];
#pragma GCC unroll 4
    for (V& total : totals) total = V(0);
    for (const WeightedPixel<T>* each = pixels_.data(); each != end; ++each) {
      const T* pixel = image + each->pixel * pitch_;
#pragma GCC unroll 4
      for (int i = 0; i < Vectors; ++i)
        totals[i] = totals[i] + V::load(pixel + i * kLanes) * V(each->weight);
    }
#pragma GCC unroll 4
    for (int i = 0; i < Vectors; ++i) totals[i].store(to + i * kLanes);
  }

  int64_t channels_;
  int64_t pitch_;
  int64_t row_;
  int64_t block_;
  Scratch<WeightedPixel<T>> pixels_;
  Scratch<T> sums_;
};

}  // namespace at::inline mini::detail
