// Convolution with a weight that is not packed.

#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/stencil/stencil.h>
#include <aten_mini/native/convolution.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Both sides are matrices as they lie, so the driver may pack either.
void multiply_pixels(const Images& input, const Images& weight, const TensorBase& bias,
                     int64_t groups, const Images& out) {
  const int64_t filters = out.channels / groups;
  const int64_t spans = input.batch_pixel_stride() && out.batch_pixel_stride() ? 1 : out.count;
  const Matrix right = {{weight.data, weight.image_stride, weight.channel_stride}, weight.dtype};
  multiply({out.count / spans * out.height * out.width, filters, weight.channels}, spans * groups,
           [&](int64_t index) -> Product {
             const int64_t group = index % groups;
             return {out.pixels_from(index / groups, group * filters),
                     input.pixels_from(index / groups, group * weight.channels),
                     right.from(0, group * filters),
                     bias.defined() ? Matrix::of(bias).from(0, group * filters) : Matrix()};
           });
}

void convolve_images(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                     const Windows& windows, bool transposed, int64_t groups,
                     const TensorBase& out) {
  const TensorBase images = with_height(input);
  const TensorBase filters = with_height(weight);
  const TensorBase results = with_height(out);
  if (transposed) return convolve_transposed(images, filters, bias, windows, groups, results);
  if (input.numel() > 0 && suits_planes(windows, groups, results))
    return convolve_planes(images, filters, bias, windows, groups, results);

  const WeightFormat& format = WeightFormat::of(weight.dtype());
  const Images pixels = Images::of(images);
  if (is_pointwise(pixels, windows) && !is_depthwise(format, input.size(1), out.size(1), groups))
    return multiply_pixels(pixels, Images::of(filters), bias, groups, Images::of(results));
  const Scratch<char> packed(checked_mul(weight.numel() + kPackedSlack, format.weight_size()));
  pack_filters(format, packed.data(), Images::of(filters), groups);
  const TensorBase biases = dense_as(bias, format.sums);
  convolve({pixels,
            Images::of(results),
            windows,
            groups,
            format,
            packed.data(),
            {.bias = elements_of<char>(biases)}});
}

}  // namespace

void convolution_cpu::impl(const TensorBase& input, const TensorBase& weight,
                           const TensorBase& bias, IntArrayRef stride, IntArrayRef padding,
                           IntArrayRef dilation, bool transposed, IntArrayRef /*output_padding*/,
                           int64_t groups, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = convolution_windows(weight.sizes().slice(2), stride, padding, dilation);
  const auto run = [&](const TensorBase& images, const TensorBase& filters, const Windows& along,
                       const TensorBase& results) {
    convolve_images(images, filters, bias, along, transposed, groups, results);
  };
  if (out.dim() < 5) return run(input, weight, windows, out);
  convolve_volumes(input, weight, windows, transposed, groups, out, run);
}

}  // namespace at::inline mini::native
