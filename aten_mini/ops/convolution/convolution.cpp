#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_adaptive_avg_pool2d.h>
#include <aten_mini/native/avg_pool2d.h>
#include <aten_mini/native/convolution.h>
#include <aten_mini/native/max_pool2d.h>
#include <aten_mini/native/max_pool2d_with_indices.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

void check_images(const TensorBase& self) {
  check(self.dim() == 3 || self.dim() == 4,
        "self must have the dimensions (batch,) channel, height and width, got shape ",
        self.sizes());
  check(self.size(-1) > 0 && self.size(-2) > 0, "self must have a height and a width, got shape ",
        self.sizes());
}

void declare_images(MetaBase& op, int index, const TensorBase& self, int64_t height, int64_t width,
                    ScalarType dtype) {
  DimVector shape(self.sizes().slice(0, self.sizes().size() - 2));
  shape.append({height, width});
  op.set_output_raw_strided(index, shape, strides_for(shape, self.suggest_memory_format()),
                            self.options().dtype(dtype));
}

/// Declares an output of each of `dtypes`.
void declare_pooled(MetaBase& op, const TensorBase& self, const Windows& windows, bool ceil_mode,
                    std::initializer_list<ScalarType> dtypes) {
  check_images(self);
  check(self.size(-3) > 0, "self must have a channel, got shape ", self.sizes());
  int index = 0;
  for (const ScalarType dtype : dtypes) {
    declare_images(op, index++, self, count_places(self.size(-2), windows.y, ceil_mode),
                   count_places(self.size(-1), windows.x, ceil_mode), dtype);
  }
}

int64_t convolved_size(int64_t size, Window window, bool transposed, int64_t output_padding) {
  if (!transposed) return count_places(size, window, false);
  check(output_padding < window.stride || output_padding < window.dilation,
        "output_padding must be below stride or dilation, got ", output_padding);
  const int64_t result = checked_add(checked_mul(size - 1, window.stride),
                                     window.span() - 2 * window.padding + output_padding);
  check(result > 0, "a padding of ", window.padding, " leaves no output of a size of ", size);
  return result;
}

}  // namespace

int64_t count_places(int64_t size, Window window, bool ceil_mode) {
  const int64_t room =
      checked_add(size, 2 * window.padding + (ceil_mode ? window.stride - 1 : 0)) - window.span();
  check(room >= 0, "a kernel that spans ", window.span(), " does not fit a size of ", size,
        " with a padding of ", window.padding);
  const int64_t last = room / window.stride;
  return ceil_mode && last * window.stride >= size + window.padding ? last : last + 1;
}

int64_t window_entry(IntArrayRef list, size_t index, size_t count, int64_t least,
                     const char* name) {
  check(list.size() == 1 || list.size() == count, name, " must have one entry, or one for each of ",
        count, " dimensions, got ", list);
  const int64_t entry = list[list.size() == 1 ? 0 : index];
  check(entry >= least && entry <= INT32_MAX, name, " must be from ", least, " to 2^31 - 1, got ",
        list);
  return entry;
}

Windows pooling_windows(IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding,
                        IntArrayRef dilation) {
  const auto along = [&](size_t d) {
    const Window window = {window_entry(kernel_size, d, 2, 1, "kernel_size"),
                           window_entry(stride.empty() ? kernel_size : stride, d, 2, 1, "stride"),
                           window_entry(padding, d, 2, 0, "padding"),
                           window_entry(dilation, d, 2, 1, "dilation")};
    check(window.padding <= window.size / 2, "padding can be at most half of kernel_size, got ",
          padding, " and ", kernel_size);
    return window;
  };
  return {along(0), along(1)};
}

Windows convolution_windows(IntArrayRef kernel, IntArrayRef stride, IntArrayRef padding,
                            IntArrayRef dilation) {
  const size_t count = kernel.size();
  const auto along = [&](size_t d) {
    return Window{window_entry(kernel, d, count, 1, "the kernel's size"),
                  window_entry(stride, d, count, 1, "stride"),
                  window_entry(padding, d, count, 0, "padding"),
                  window_entry(dilation, d, count, 1, "dilation")};
  };
  return {count == 2 ? along(0) : Window(), along(count - 1)};
}

void convolution_meta::meta(const TensorBase& input, const TensorBase& weight,
                            const TensorBase& bias, IntArrayRef stride, IntArrayRef padding,
                            IntArrayRef dilation, bool transposed, IntArrayRef output_padding,
                            int64_t groups) {
  check(weight.dim() >= 3 && input.dim() == weight.dim(),
        "input and weight must have the same number of dimensions, at least 3, got shapes ",
        input.sizes(), " and ", weight.sizes());
  check<NotImplementedError>(weight.dim() <= 4,
                             "only 1 or 2 spatial dimensions are supported, got a weight of shape ",
                             weight.sizes());
  check(groups > 0 && weight.size(0) >= groups && weight.size(0) % groups == 0,
        "groups must divide the first size of weight, got ", groups, " and shape ", weight.sizes());
  const int64_t grouped = checked_mul(weight.size(1), groups);
  const int64_t channels = transposed ? weight.size(0) : grouped;
  check(input.size(1) == channels, "input must have ", channels, " channels for a weight of shape ",
        weight.sizes(), " in ", groups, " groups, got shape ", input.sizes());
  DimVector shape = {input.size(0), transposed ? grouped : weight.size(0)};
  check(!bias.defined() || bias.sizes() == shape[1], "bias must have shape [", shape[1], "], got ",
        bias.sizes());
  check(weight.dtype() == input.dtype() && (!bias.defined() || bias.dtype() == input.dtype()),
        "weight and bias must have the dtype of input, ", input.dtype());
  check_dtype(input.dtype(), Dtypes::Numeric);

  const Windows windows = convolution_windows(weight.sizes().slice(2), stride, padding, dilation);
  const size_t count = input.sizes().size() - 2;
  for (size_t d = 0; d < count; ++d) {
    const int64_t size = input.sizes()[2 + d];
    check(size > 0 || input.size(0) == 0 || channels == 0,
          "input may be empty only in its batch or channels, got shape ", input.sizes());
    shape.push_back(convolved_size(
        size, d + 1 == count ? windows.x : windows.y, transposed,
        transposed ? window_entry(output_padding, d, count, 0, "output_padding") : 0));
  }
  const MemoryFormat format = input.suggest_memory_format() == MemoryFormat::Contiguous
                                  ? weight.suggest_memory_format()
                                  : MemoryFormat::ChannelsLast;
  set_output_strided(0, shape, strides_for(shape, format), input.options());
}

void max_pool2d_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, IntArrayRef dilation, bool ceil_mode) {
  declare_pooled(*this, self, pooling_windows(kernel_size, stride, padding, dilation), ceil_mode,
                 {self.dtype()});
  check_dtype(self.dtype(), Dtypes::Numeric);
}

void max_pool2d_with_indices_meta::meta(const TensorBase& self, IntArrayRef kernel_size,
                                        IntArrayRef stride, IntArrayRef padding,
                                        IntArrayRef dilation, bool ceil_mode) {
  declare_pooled(*this, self, pooling_windows(kernel_size, stride, padding, dilation), ceil_mode,
                 {self.dtype(), kLong});
  check_dtype(self.dtype(), Dtypes::Numeric);
}

void avg_pool2d_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, bool ceil_mode, bool /*count_include_pad*/,
                           std::optional<int64_t> divisor_override) {
  check(divisor_override != 0, "divisor_override cannot be 0");
  declare_pooled(*this, self, pooling_windows(kernel_size, stride, padding, {1}), ceil_mode,
                 {self.dtype()});
  if (self.dtype() != kLong) check_dtype(self.dtype(), Dtypes::Floating);
}

void _adaptive_avg_pool2d_meta::meta(const TensorBase& self, IntArrayRef output_size) {
  check(output_size.size() == 2, "output_size must have 2 entries (height, width), got ",
        output_size);
  check_images(self);
  check_dtype(self.dtype(), Dtypes::Floating);
  declare_images(*this, 0, self, window_entry(output_size, 0, 2, 0, "output_size"),
                 window_entry(output_size, 1, 2, 0, "output_size"), self.dtype());
}

}  // namespace at::inline mini::native
