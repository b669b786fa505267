// Deformable convolution: the patches of some pixels are sampled, and then meet the weight in a
// product.

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/sampling/sampler.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/torchvision_deform_conv2d.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kBlockPixels = 192;

/// Its tensors are dense, and of the compute dtype.
struct Deformation {
  /// Writes a row for each channel and tap, in the order of the weight, of the output's `pixels`.
  template <class T>
  void sample(int64_t image, Range pixels, T* patches) const {
    const int64_t channels = images.size(1) / groups;
    const int64_t height = images.size(2);
    const int64_t width = images.size(3);
    const int64_t taps = windows.y.size * windows.x.size;
    const int64_t out_width = offsets.size(3);
    const int64_t area = offsets.size(2) * out_width;
    const Sampler<T> sampler(channels, images.size(1), 4);
    for (int64_t index = 0; index < groups * taps; ++index) {
      const int64_t group = index / taps;
      const int64_t tap = index % taps;
      const int64_t plane = image * groups * taps + index;
      const T* shifts = elements_of<T>(offsets) + 2 * plane * area;
      const T* scales = masks.defined() ? elements_of<T>(masks) + plane * area : nullptr;
      const int64_t top = tap / windows.x.size * windows.y.dilation - windows.y.padding;
      const int64_t left = tap % windows.x.size * windows.x.dilation - windows.x.padding;
      const Tile rows = Tile::packed(patches + (group * channels * taps + tap) * pixels.size(),
                                     taps * pixels.size(), sizeof(T));
      int64_t pixel = pixels.begin;
      int64_t y = pixel / out_width;
      int64_t x = pixel % out_width;
      sampler.run(
          elements_of<T>(images) + image * images.stride(0) + group * channels, pixels.size(),
          {rows.transposed(), dtype_of<T>}, [&](WeightedPixel<T>* to) {
            to = cross(
                to, linear_taps(static_cast<T>(y * windows.y.stride + top) + shifts[pixel], height),
                linear_taps(static_cast<T>(x * windows.x.stride + left) + shifts[area + pixel],
                            width),
                width, scales != nullptr ? scales[pixel] : 1);
            ++pixel;
            if (++x == out_width) {
              x = 0;
              ++y;
            }
            return to;
          });
    }
  }

  TensorBase images;
  TensorBase offsets;
  TensorBase masks;
  Windows windows;
  int64_t groups;
};

}  // namespace

void deform_conv2d_cpu::impl(const TensorBase& input, const TensorBase& weight,
                             const TensorBase& offset, const TensorBase& mask,
                             const TensorBase& bias, int64_t stride_h, int64_t stride_w,
                             int64_t pad_h, int64_t pad_w, int64_t dilation_h, int64_t dilation_w,
                             int64_t groups, int64_t offset_groups, bool use_mask,
                             const TensorBase& out) const {
  if (out.numel() == 0) return;
  const ScalarType dtype = compute_dtype(input.dtype());
  const Deformation deformation = {
      with_dense_pixels(input, offset_groups), dense_as(offset, dtype),
      use_mask ? dense_as(mask, dtype) : TensorBase(),
      convolution_windows(weight.sizes().slice(2), {stride_h, stride_w}, {pad_h, pad_w},
                          {dilation_h, dilation_w}),
      offset_groups};
  const TensorBase weights = dense_as(weight, dtype);
  const int64_t size = weights.element_size();
  const int64_t filters = out.size(1) / groups;
  const int64_t depth = weight.numel() / out.size(1);
  const int64_t area = out.size(2) * out.size(3);
  const int64_t blocks = divide_up(area, kBlockPixels);
  parallel_for(0, out.size(0) * blocks, kProductGrain / kBlockPixels / weight.numel() + 1,
               [&](int64_t begin, int64_t end) {
                 const Scratch<char> patches(checked_mul(groups * depth, kBlockPixels * size));
                 for (int64_t task = begin; task < end; ++task) {
                   const int64_t image = task / blocks;
                   const Range pixels = Range{0, area}.piece(task % blocks, blocks);
                   visit_real(dtype, [&]<class T>() {
                     deformation.sample(image, pixels, reinterpret_cast<T*>(patches.data()));
                   });
                   const Matrix results = {Tile::packed(out.raw_data(), area, out.element_size()),
                                           out.dtype()};
                   const Matrix left = {Tile::packed(weights.raw_data(), depth, size), dtype};
                   const Matrix right = {Tile::packed(patches.data(), pixels.size(), size), dtype};
                   for (int64_t group = 0; group < groups; ++group) {
                     multiply_here({filters, pixels.size(), depth},
                                   {results.from((image * groups + group) * filters, pixels.begin),
                                    left.from(group * filters, 0), right.from(group * depth, 0),
                                    Matrix::of(bias).transposed().from(group * filters, 0)});
                   }
                 }
               });
}

}  // namespace at::inline mini::native
