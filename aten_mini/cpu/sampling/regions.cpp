// Pooling of regions of interest.

#include <cmath>
#include <limits>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/sampling/sampler.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/torchvision_roi_align.h>
#include <aten_mini/native/torchvision_roi_pool.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The bins of one region, by its channels.
Matrix bins_of(const TensorBase& out, int64_t region) {
  const int64_t size = out.element_size();
  return {{out.raw_data() + region * out.stride(0) * size, out.stride(1) * size, size},
          out.dtype()};
}

/// Calls `pool<T>(images, regions, range)` on all threads.
template <class F>
void for_regions(const TensorBase& input, const TensorBase& rois, const TensorBase& out, F pool) {
  if (out.numel() == 0) return;
  const TensorBase images = with_dense_pixels(input);
  const TensorBase regions = dense_as(rois, images.dtype());
  parallel_for(0, out.size(0), kGrainElements / 4 / out.stride(0), [&](int64_t begin, int64_t end) {
    visit_real(images.dtype(),
               [&]<class T>() { pool(images, elements_of<T>(regions), Range{begin, end}); });
  });
}

template <class T>
const T* image_of(const TensorBase& images, T index) {
  check<IndexError>(index > -1 && index < static_cast<double>(images.size(0)), "the image ", index,
                    " of a region is out of range for a batch of ", images.size(0));
  return elements_of<T>(images) + static_cast<int64_t>(index) * images.stride(0);
}

/// For each bin along one dimension, the positions that its samples read, each once.
template <class T>
class BinTaps {
 public:
  BinTaps(int64_t bins, int64_t size)
      : bins_(bins), size_(size), taps_(checked_mul(bins, size)), counts_(bins) {}

  void cover(T start, T length, int64_t sampling_ratio) const {
    const T width = length / static_cast<T>(bins_);
    const T samples = sampling_ratio > 0 ? static_cast<T>(sampling_ratio) : std::ceil(width);
    const T step = std::abs(width) / samples;
    for (int64_t bin = 0; bin < bins_; ++bin) {
      counts_[bin] = 0;
      const T low = start + static_cast<T>(bin) * width + std::min<T>(width, 0);
      // A region may be far larger than the image, so only the samples near that are visited.
      const T skipped = sampling_ratio > 0 ? 0 : std::max<T>(std::floor((-1 - low) / step) - 1, 0);
      const int64_t most = sampling_ratio > 0 ? sampling_ratio : 2 * size_ + 8;
      for (int64_t i = 0; i < most && skipped + static_cast<T>(i) < samples; ++i) {
        const T x = low + (skipped + static_cast<T>(i) + T(0.5)) * std::abs(width) / samples;
        if (x >= -1 && x <= static_cast<T>(size_)) add_sample(bin, x, 1 / samples);
      }
    }
  }

  ArrayRef<WeightedPixel<T>> operator[](int64_t bin) const {
    return {taps_.data() + bin * size_, static_cast<size_t>(counts_[bin])};
  }

 private:
  /// They come in ascending order.
  void add_sample(int64_t bin, T x, T weight) const {
    WeightedPixel<T>* taps = taps_.data() + bin * size_;
    int64_t& count = counts_[bin];
    const AxisTaps<T, 2> near = linear_taps(std::clamp<T>(x, 0, static_cast<T>(size_ - 1)), size_);
    for (int i = 0; i < near.count; ++i) {
      int64_t place = count;
      while (place > 0 && taps[place - 1].pixel >= near.positions[i]) --place;
      if (place == count) taps[count++] = {near.positions[i], 0};
      taps[place].weight += weight * near.weights[i];
    }
  }

  int64_t bins_;
  int64_t size_;
  Scratch<WeightedPixel<T>> taps_;
  Scratch<int64_t> counts_;
};

/// The positions of one bin of a region that goes from `low` to `high`, both rounded and included.
template <class T>
Range bin_span(T low, T high, int64_t bin, int64_t bins, int64_t size) {
  const T first = std::round(low);
  const T width = std::max<T>(std::round(high) - first + 1, 1) / static_cast<T>(bins);
  const auto clipped = [&](T offset) {
    return std::clamp<int64_t>(floor_of(std::min(first + offset, static_cast<T>(size))), 0, size);
  };
  return {clipped(std::floor(static_cast<T>(bin) * width)),
          clipped(std::ceil(static_cast<T>(bin + 1) * width))};
}

template <class T>
void keep_larger(T* __restrict best, int32_t* __restrict places, const T* __restrict pixel,
                 int32_t place, int64_t channels) {
  for (int64_t c = 0; c < channels; ++c) {
    const bool wins = pixel[c] > best[c];
    places[c] ^= (places[c] ^ place) & -static_cast<int32_t>(wins);
    best[c] = wins ? pixel[c] : best[c];
  }
}

}  // namespace

void roi_align_cpu::impl(const TensorBase& input, const TensorBase& rois, double spatial_scale,
                         int64_t pooled_height, int64_t pooled_width, int64_t sampling_ratio,
                         bool aligned, const TensorBase& out) const {
  for_regions(input, rois, out,
              [&]<class T>(const TensorBase& images, const T* regions, Range range) {
                const int64_t width = images.size(3);
                const BinTaps<T> rows(pooled_height, images.size(2));
                const BinTaps<T> columns(pooled_width, width);
                const Sampler<T> sampler(images.size(1), images.size(1), images.size(2) * width);
                const auto cover = [&](const BinTaps<T>& taps, T low, T high) {
                  const T shift = aligned ? 0.5 : 0;
                  const T start = low * static_cast<T>(spatial_scale) - shift;
                  const T length = high * static_cast<T>(spatial_scale) - shift - start;
                  taps.cover(start, aligned ? length : std::max<T>(length, 1), sampling_ratio);
                };
                for (int64_t i = range.begin; i < range.end; ++i) {
                  const T* region = regions + 5 * i;
                  cover(columns, region[1], region[3]);
                  cover(rows, region[2], region[4]);
                  int64_t bin = 0;
                  sampler.run(image_of(images, region[0]), pooled_height * pooled_width,
                              bins_of(out, i), [&](WeightedPixel<T>* to) {
                                for (const WeightedPixel<T>& y : rows[bin / pooled_width]) {
                                  for (const WeightedPixel<T>& x : columns[bin % pooled_width])
                                    *to++ = {y.pixel * width + x.pixel, y.weight * x.weight};
                                }
                                ++bin;
                                return to;
                              });
                }
              });
}

void roi_pool_cpu::impl(const TensorBase& input, const TensorBase& rois, double spatial_scale,
                        int64_t pooled_height, int64_t pooled_width, const TensorBase& out,
                        const TensorBase& argmax) const {
  for_regions(
      input, rois, out, [&]<class T>(const TensorBase& images, const T* regions, Range range) {
        const int64_t channels = images.size(1);
        const int64_t width = images.size(3);
        const int64_t bins = pooled_height * pooled_width;
        const Scratch<T> best(bins * channels);
        const Scratch<int32_t> places(bins * channels);
        const auto scale = static_cast<T>(spatial_scale);
        for (int64_t i = range.begin; i < range.end; ++i) {
          const T* region = regions + 5 * i;
          const T* image = image_of(images, region[0]);
          std::fill_n(places.data(), bins * channels, -1);
          for (int64_t bin = 0; bin < bins; ++bin) {
            const Range rows = bin_span(region[2] * scale, region[4] * scale, bin / pooled_width,
                                        pooled_height, images.size(2));
            const Range columns = bin_span(region[1] * scale, region[3] * scale, bin % pooled_width,
                                           pooled_width, width);
            std::fill_n(
                &best[bin * channels], channels,
                rows.size() > 0 && columns.size() > 0 ? -std::numeric_limits<float>::max() : 0);
            for (int64_t y = rows.begin; y < rows.end; ++y) {
              for (int64_t pixel = y * width + columns.begin; pixel < y * width + columns.end;
                   ++pixel) {
                keep_larger(&best[bin * channels], &places[bin * channels],
                            image + pixel * channels, static_cast<int32_t>(pixel), channels);
              }
            }
          }
          Matrix{Tile::packed(best.data(), channels, sizeof(T)), dtype_of<T>}.copy_to(
              bins_of(out, i), {channels, bins});
          Matrix{Tile::packed(places.data(), channels, sizeof(int32_t)), kInt}.copy_to(
              bins_of(argmax, i), {channels, bins});
        }
      });
}

}  // namespace at::inline mini::native
