#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/dim_vector.h>
#include <aten_mini/native/convolve_functions.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

using MaybeTensor = const std::optional<Tensor>&;

struct Settings {
  IntArrayRef stride;
  IntArrayRef padding;
  IntArrayRef dilation;
  int64_t groups;
  /// Given for a transposed convolution.
  OptionalIntArrayRef output_padding = {};
};

void check_ranks(int64_t dims, const Tensor& input, const Tensor& weight) {
  check(input.dim() == dims + 1 || input.dim() == dims + 2, "input must have ", dims + 2,
        " dimensions, or ", dims + 1, " without a batch, got shape ", input.sizes());
  check(weight.dim() == dims + 2, "weight must have ", dims + 2, " dimensions, got shape ",
        weight.sizes());
}

/// A convolution over `dims` spatial dimensions, whose input may lack the batch.
Tensor convolve(Backend backend, int64_t dims, const Tensor& input, const Tensor& weight,
                MaybeTensor bias, const Settings& settings) {
  check_ranks(dims, input, weight);
  if (input.dim() == dims + 1) {
    return via::squeeze(
        backend, convolve(backend, dims, via::unsqueeze(backend, input, 0), weight, bias, settings),
        0);
  }
  return via::convolution(backend, input, weight, bias, settings.stride, settings.padding,
                          settings.dilation, settings.output_padding.has_value(),
                          settings.output_padding.value_or({0}), settings.groups);
}

/// Where "same" needs an odd padding, the extra element goes at the end.
Tensor convolve_padded(Backend backend, int64_t dims, const Tensor& input, const Tensor& weight,
                       MaybeTensor bias, IntArrayRef stride, std::string_view padding,
                       IntArrayRef dilation, int64_t groups) {
  if (padding == "valid")
    return convolve(backend, dims, input, weight, bias, {stride, {0}, dilation, groups});
  check(padding == "same", "padding must be numbers, 'valid' or 'same', got '", padding, "'");
  check_ranks(dims, input, weight);
  const Windows windows = convolution_windows(weight.sizes().slice(2), stride, {0}, dilation);
  check(windows.y.stride == 1 && windows.x.stride == 1,
        "the padding 'same' needs a stride of 1, got ", stride);
  const int64_t totals[] = {windows.y.span() - 1, windows.x.span() - 1};
  const int64_t halves[] = {totals[0] / 2, totals[1] / 2};
  const int64_t extra[] = {0, totals[1] % 2, 0, totals[0] % 2};
  const Tensor padded = extra[1] + extra[3] == 0
                            ? input
                            : via::constant_pad_nd(backend, input, IntArrayRef(extra, 2 * dims));
  return convolve(backend, dims, padded, weight, bias,
                  {stride, IntArrayRef(halves).slice(2 - dims), dilation, groups});
}

/// The entry of a pooling over one dimension, after the one that leaves a height of 1 alone.
DimVector with_height(IntArrayRef list, int64_t neutral, const char* name) {
  check(list.size() == 1, name, " must have one entry, got ", list);
  return {neutral, list[0]};
}

template <class F>
Tensor pool_rows(Backend backend, const Tensor& self, F pool_images) {
  check(self.dim() == 2 || self.dim() == 3,
        "self must have the dimensions (batch,) channel and width, got shape ", self.sizes());
  return via::contiguous(backend,
                         via::squeeze(backend, pool_images(via::unsqueeze(backend, self, -2)), -2));
}

}  // namespace

Tensor conv1d(Backend backend, const Tensor& input, const Tensor& weight, MaybeTensor bias,
              IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) {
  return convolve(backend, 1, input, weight, bias, {stride, padding, dilation, groups});
}

Tensor conv2d(Backend backend, const Tensor& input, const Tensor& weight, MaybeTensor bias,
              IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) {
  return convolve(backend, 2, input, weight, bias, {stride, padding, dilation, groups});
}

Tensor conv1d(Backend backend, const Tensor& input, const Tensor& weight, MaybeTensor bias,
              IntArrayRef stride, std::string_view padding, IntArrayRef dilation, int64_t groups) {
  return convolve_padded(backend, 1, input, weight, bias, stride, padding, dilation, groups);
}

Tensor conv2d(Backend backend, const Tensor& input, const Tensor& weight, MaybeTensor bias,
              IntArrayRef stride, std::string_view padding, IntArrayRef dilation, int64_t groups) {
  return convolve_padded(backend, 2, input, weight, bias, stride, padding, dilation, groups);
}

Tensor conv_transpose1d(Backend backend, const Tensor& input, const Tensor& weight,
                        MaybeTensor bias, IntArrayRef stride, IntArrayRef padding,
                        IntArrayRef output_padding, int64_t groups, IntArrayRef dilation) {
  return convolve(backend, 1, input, weight, bias,
                  {stride, padding, dilation, groups, output_padding});
}

Tensor conv_transpose2d(Backend backend, const Tensor& input, const Tensor& weight,
                        MaybeTensor bias, IntArrayRef stride, IntArrayRef padding,
                        IntArrayRef output_padding, int64_t groups, IntArrayRef dilation) {
  return convolve(backend, 2, input, weight, bias,
                  {stride, padding, dilation, groups, output_padding});
}

Tensor max_pool1d(Backend backend, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride,
                  IntArrayRef padding, IntArrayRef dilation, bool ceil_mode) {
  return pool_rows(backend, self, [&](const Tensor& images) {
    return via::max_pool2d(backend, images, with_height(kernel_size, 1, "kernel_size"),
                           with_height(stride.empty() ? kernel_size : stride, 1, "stride"),
                           with_height(padding, 0, "padding"), with_height(dilation, 1, "dilation"),
                           ceil_mode);
  });
}

Tensor avg_pool1d(Backend backend, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride,
                  IntArrayRef padding, bool ceil_mode, bool count_include_pad) {
  return pool_rows(backend, self, [&](const Tensor& images) {
    return via::avg_pool2d(backend, images, with_height(kernel_size, 1, "kernel_size"),
                           with_height(stride.empty() ? kernel_size : stride, 1, "stride"),
                           with_height(padding, 0, "padding"), ceil_mode, count_include_pad);
  });
}

Tensor adaptive_avg_pool1d(Backend backend, const Tensor& self, IntArrayRef output_size) {
  return pool_rows(backend, self, [&](const Tensor& images) {
    return via::_adaptive_avg_pool2d(backend, images, with_height(output_size, 1, "output_size"));
  });
}

}  // namespace at::inline mini::native
