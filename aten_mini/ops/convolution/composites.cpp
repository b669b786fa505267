#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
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
  DimVector halves;
  DimVector extra(2 * dims, 0);
  bool is_uneven = false;
  for (int64_t d = 0; d < dims; ++d) {
    const Window& window = windows.along(d, dims);
    check(window.stride == 1, "the padding 'same' needs a stride of 1, got ", stride);
    halves.push_back((window.span() - 1) / 2);
    extra[2 * (dims - d) - 1] = (window.span() - 1) % 2;
    is_uneven |= window.span() % 2 == 0;
  }
  return convolve(backend, dims, is_uneven ? via::constant_pad_nd(backend, input, extra) : input,
                  weight, bias, {stride, halves, dilation, groups});
}

/// The entry of a pooling over one dimension, after the one that leaves a height of 1 alone.
DimVector with_height(IntArrayRef list, int64_t neutral, const char* name) {
  check(list.size() == 1, name, " must have one entry, got ", list);
  return {neutral, list[0]};
}

Tensor without_height(Backend backend, const Tensor& images) {
  return via::contiguous(backend, via::squeeze(backend, images, -2));
}

std::tuple<Tensor, Tensor> without_height(Backend backend,
                                          const std::tuple<Tensor, Tensor>& images) {
  return {without_height(backend, std::get<0>(images)),
          without_height(backend, std::get<1>(images))};
}

template <class F>
auto pool_rows(Backend backend, const Tensor& self, F pool_images) {
  check(self.dim() == 2 || self.dim() == 3,
        "self must have the dimensions (batch,) channel and width, got shape ", self.sizes());
  return without_height(backend, pool_images(via::unsqueeze(backend, self, -2)));
}

Tensor unpool(Backend backend, const Tensor& self, const Tensor& indices, IntArrayRef output_size,
              size_t dims, MemoryFormat format) {
  check_dtype(self.dtype(), Dtypes::All);
  check(indices.dtype() == kLong, "indices must have dtype int64, got ", indices.dtype());
  check(output_size.size() == dims, "output_size must have ", dims, " entries, got ", output_size);
  const size_t first = self.sizes().size() - dims;
  check((first == 1 || first == 2) && checked_numel(self.sizes().slice(1)) > 0, "self must have ",
        dims + 1, " or ", dims + 2, " dimensions, of which only the first may be empty, got shape ",
        self.sizes());
  check(indices.sizes() == self.sizes(), "indices must have the shape of self, ", self.sizes(),
        ", got ", indices.sizes());
  DimVector shape(self.sizes().slice(0, first));
  shape.append(output_size);
  Tensor result = via::empty(backend, shape, self.options(), format);
  via::fill_(backend, result, 0);
  const auto flat = [&](const Tensor& tensor) {
    return via::flatten(backend, tensor, static_cast<int64_t>(first));
  };
  Tensor places = flat(result);
  via::scatter_(backend, places, -1, flat(indices), flat(self));
  return result;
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

Tensor conv3d(Backend backend, const Tensor& input, const Tensor& weight, MaybeTensor bias,
              IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) {
  return convolve(backend, 3, input, weight, bias, {stride, padding, dilation, groups});
}

Tensor conv3d(Backend backend, const Tensor& input, const Tensor& weight, MaybeTensor bias,
              IntArrayRef stride, std::string_view padding, IntArrayRef dilation, int64_t groups) {
  return convolve_padded(backend, 3, input, weight, bias, stride, padding, dilation, groups);
}

Tensor conv_transpose3d(Backend backend, const Tensor& input, const Tensor& weight,
                        MaybeTensor bias, IntArrayRef stride, IntArrayRef padding,
                        IntArrayRef output_padding, int64_t groups, IntArrayRef dilation) {
  return convolve(backend, 3, input, weight, bias,
                  {stride, padding, dilation, groups, output_padding});
}

std::tuple<Tensor, Tensor> max_pool1d_with_indices(Backend backend, const Tensor& self,
                                                   IntArrayRef kernel_size, IntArrayRef stride,
                                                   IntArrayRef padding, IntArrayRef dilation,
                                                   bool ceil_mode) {
  return pool_rows(backend, self, [&](const Tensor& images) {
    return via::max_pool2d_with_indices(
        backend, images, with_height(kernel_size, 1, "kernel_size"),
        with_height(stride.empty() ? kernel_size : stride, 1, "stride"),
        with_height(padding, 0, "padding"), with_height(dilation, 1, "dilation"), ceil_mode);
  });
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

std::tuple<Tensor, Tensor> adaptive_max_pool1d(Backend backend, const Tensor& self,
                                               IntArrayRef output_size) {
  return pool_rows(backend, self, [&](const Tensor& images) {
    return via::adaptive_max_pool2d(backend, images, with_height(output_size, 1, "output_size"));
  });
}

Tensor max_unpool2d(Backend backend, const Tensor& self, const Tensor& indices,
                    IntArrayRef output_size) {
  return unpool(backend, self, indices, output_size, 2, self.suggest_memory_format());
}

Tensor max_unpool3d(Backend backend, const Tensor& self, const Tensor& indices,
                    IntArrayRef output_size, IntArrayRef stride, IntArrayRef padding) {
  check(stride.size() == 3 && padding.size() == 3,
        "stride and padding must have 3 entries each, got ", stride, " and ", padding);
  for (size_t d = 0; d < 3; ++d) window_entry(stride, d, 3, 1, "stride");
  return unpool(backend, self, indices, output_size, 3, MemoryFormat::Contiguous);
}

}  // namespace at::inline mini::native
