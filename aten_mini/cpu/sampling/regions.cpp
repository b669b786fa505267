// Pooling of regions of interest.

#include <limits>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/sampling/sampler.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/torchvision_roi_align.h>
#include <aten_mini/native/torchvision_roi_pool.h>
#include <aten_mini/ops/vision/bins.h>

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
  check<IndexError>(is_in_batch(index, images.size(0)), "the image ", index,
                    " of a region is out of range for a batch of ", images.size(0));
  return elements_of<T>(images) + static_cast<int64_t>(index) * images.stride(0);
}

/// For each bin along one dimension, the positions that its samples read, each once.
template <class T>
class BinTaps {
 public:
  explicit BinTaps(const AlignedBins& bins)
      : bins_(bins), taps_(checked_mul(bins.count, bins.size)), counts_(bins.count) {}

  void cover(T from, T to) const {
    for (int64_t bin = 0; bin < bins_.count; ++bin) {
      WeightedPixel<T>* taps = taps_.data() + bin * bins_.size;
      int64_t count = 0;
      bins_.for_each_tap(from, to, bin,
                         [&](int64_t position, T weight) { taps[count++] = {position, weight}; });
      counts_[bin] = count;
    }
  }

  ArrayRef<WeightedPixel<T>> operator[](int64_t bin) const {
    return {taps_.data() + bin * bins_.size, static_cast<size_t>(counts_[bin])};
  }

 private:
  AlignedBins bins_;
  Scratch<WeightedPixel<T>> taps_;
  Scratch<int64_t> counts_;
};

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
  for_regions(
      input, rois, out, [&]<class T>(const TensorBase& images, const T* regions, Range range) {
        const int64_t width = images.size(3);
        const BinTaps<T> rows(
            {pooled_height, images.size(2), spatial_scale, sampling_ratio, aligned});
        const BinTaps<T> columns({pooled_width, width, spatial_scale, sampling_ratio, aligned});
        const Sampler<T> sampler(images.size(1), images.size(1), images.size(2) * width);
        for (int64_t i = range.begin; i < range.end; ++i) {
          const T* region = regions + 5 * i;
          columns.cover(region[1], region[3]);
          rows.cover(region[2], region[4]);
          int64_t bin = 0;
          sampler.run(image_of(images, region[0]), pooled_height * pooled_width, bins_of(out, i),
                      [&](WeightedPixel<T>* to) {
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
            const PooledInputs rows = bin_inputs(region[2] * scale, region[4] * scale,
                                                 bin / pooled_width, pooled_height, images.size(2));
            const PooledInputs columns = bin_inputs(region[1] * scale, region[3] * scale,
                                                    bin % pooled_width, pooled_width, width);
            std::fill_n(&best[bin * channels], channels,
                        rows.begin < rows.end && columns.begin < columns.end
                            ? -std::numeric_limits<float>::max()
                            : 0);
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
