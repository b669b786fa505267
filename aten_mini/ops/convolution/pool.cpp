// Meta functions of pooling, over 2 or 3 dimensions.

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_adaptive_avg_pool2d.h>
#include <aten_mini/native/_adaptive_avg_pool3d.h>
#include <aten_mini/native/adaptive_max_pool2d.h>
#include <aten_mini/native/adaptive_max_pool3d.h>
#include <aten_mini/native/avg_pool2d.h>
#include <aten_mini/native/avg_pool3d.h>
#include <aten_mini/native/fractional_max_pool2d.h>
#include <aten_mini/native/fractional_max_pool3d.h>
#include <aten_mini/native/max_pool2d.h>
#include <aten_mini/native/max_pool2d_with_indices.h>
#include <aten_mini/native/max_pool3d.h>
#include <aten_mini/native/max_pool3d_with_indices.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

using OutputDtypes = std::initializer_list<ScalarType>;

/// The last `dims` sizes of `self`.
IntArrayRef pooled_sizes(const TensorBase& self, size_t dims) {
  const size_t first = self.sizes().size() - dims;
  check(first == 1 || first == 2, "self must have the dimensions (batch,) channel, ",
        dims == 3 ? "depth, " : "", "height and width, got shape ", self.sizes());
  check(checked_numel(self.sizes().slice(first)) > 0, "self must have ",
        dims == 3 ? "a depth, " : "", "a height and a width, got shape ", self.sizes());
  return self.sizes().slice(first);
}

/// Declares an output of each of `dtypes`, with `sizes` after the channels.
void declare_outputs(MetaBase& op, const TensorBase& self, IntArrayRef sizes, OutputDtypes dtypes) {
  DimVector shape(self.sizes().slice(0, self.sizes().size() - sizes.size()));
  const MemoryFormat format =
      shape.size() == 2 ? self.suggest_memory_format() : MemoryFormat::Contiguous;
  shape.append(sizes);
  const DimVector strides = strides_for(shape, format);
  int index = 0;
  for (const ScalarType dtype : dtypes) {
    op.set_output_raw_strided(index++, shape, strides, self.options().dtype(dtype));
  }
}

void declare_pooled(MetaBase& op, const TensorBase& self, size_t dims, const Windows& windows,
                    bool ceil_mode, OutputDtypes dtypes) {
  DimVector sizes(pooled_sizes(self, dims));
  check(self.size(-1 - static_cast<int64_t>(dims)) > 0, "self must have a channel, got shape ",
        self.sizes());
  for (size_t d = 0; d < dims; ++d)
    sizes[d] = count_places(sizes[d], windows.along(d, dims), ceil_mode);
  declare_outputs(op, self, sizes, dtypes);
  check_dtype(self.dtype(), Dtypes::Numeric);
}

void declare_averaged(MetaBase& op, const TensorBase& self, size_t dims, const Windows& windows,
                      bool ceil_mode, std::optional<int64_t> divisor_override) {
  check(divisor_override != 0, "divisor_override cannot be 0");
  if (self.dtype() != kLong) check_dtype(self.dtype(), Dtypes::Floating);
  declare_pooled(op, self, dims, windows, ceil_mode, {self.dtype()});
}

void check_output_size(const TensorBase& self, IntArrayRef output_size, size_t dims) {
  check(output_size.size() == dims, "output_size must have ", dims, " entries (",
        dims == 3 ? "depth, " : "", "height, width), got ", output_size);
  pooled_sizes(self, dims);
  check_dtype(self.dtype(), Dtypes::Floating);
  for (size_t d = 0; d < dims; ++d) window_entry(output_size, d, dims, 0, "output_size");
}

void declare_adaptive_maxima(MetaBase& op, const TensorBase& self, IntArrayRef output_size,
                             size_t dims) {
  check_output_size(self, output_size, dims);
  check(self.size(1) > 0, "self may be empty only in its first dimension, got shape ",
        self.sizes());
  declare_outputs(op, self, output_size, {self.dtype(), kLong});
}

void declare_fractional(MetaBase& op, const TensorBase& self, IntArrayRef kernel_size,
                        IntArrayRef output_size, const TensorBase& samples, size_t dims) {
  check(kernel_size.size() == dims, "kernel_size must have ", dims, " entries, got ", kernel_size);
  check_output_size(self, output_size, dims);
  const IntArrayRef sizes = pooled_sizes(self, dims);
  for (size_t d = 0; d < dims; ++d) {
    check(output_size[d] + window_entry(kernel_size, d, dims, 1, "kernel_size") - 1 <= sizes[d],
          "a kernel of ", kernel_size, " has fewer than ", output_size, " places in shape ",
          self.sizes());
  }
  DimVector shape(self.sizes().slice(0, self.sizes().size() - dims));
  const int64_t batch = shape.size() == 2 ? shape[0] : 1;
  check(samples.dtype() == self.dtype(), "random_samples must have the dtype of self, ",
        self.dtype(), ", got ", samples.dtype());
  check(samples.dim() == 3 && samples.size(0) >= batch && samples.size(1) == shape.back() &&
            samples.size(2) == static_cast<int64_t>(dims),
        "random_samples must have shape [", batch, ", ", shape.back(), ", ", dims, "], got ",
        samples.sizes());
  shape.append(output_size);
  op.set_output_contiguous(0, shape, self.options());
  op.set_output_contiguous(1, shape, self.options().dtype(kLong));
}

}  // namespace

Windows pooling_windows(IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding,
                        IntArrayRef dilation, size_t count) {
  const auto along = [&](size_t d) {
    const Window window = {
        window_entry(kernel_size, d, count, 1, "kernel_size"),
        window_entry(stride.empty() ? kernel_size : stride, d, count, 1, "stride"),
        window_entry(padding, d, count, 0, "padding"),
        window_entry(dilation, d, count, 1, "dilation")};
    check(window.padding <= window.size / 2, "padding can be at most half of kernel_size, got ",
          padding, " and ", kernel_size);
    return window;
  };
  return {along(count - 2), along(count - 1), count == 3 ? along(0) : Window()};
}

void max_pool2d_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, IntArrayRef dilation, bool ceil_mode) {
  declare_pooled(*this, self, 2, pooling_windows(kernel_size, stride, padding, dilation), ceil_mode,
                 {self.dtype()});
}

void max_pool3d_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, IntArrayRef dilation, bool ceil_mode) {
  declare_pooled(*this, self, 3, pooling_windows(kernel_size, stride, padding, dilation, 3),
                 ceil_mode, {self.dtype()});
}

void max_pool2d_with_indices_meta::meta(const TensorBase& self, IntArrayRef kernel_size,
                                        IntArrayRef stride, IntArrayRef padding,
                                        IntArrayRef dilation, bool ceil_mode) {
  declare_pooled(*this, self, 2, pooling_windows(kernel_size, stride, padding, dilation), ceil_mode,
                 {self.dtype(), kLong});
}

void max_pool3d_with_indices_meta::meta(const TensorBase& self, IntArrayRef kernel_size,
                                        IntArrayRef stride, IntArrayRef padding,
                                        IntArrayRef dilation, bool ceil_mode) {
  declare_pooled(*this, self, 3, pooling_windows(kernel_size, stride, padding, dilation, 3),
                 ceil_mode, {self.dtype(), kLong});
}

void avg_pool2d_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, bool ceil_mode, bool /*count_include_pad*/,
                           std::optional<int64_t> divisor_override) {
  declare_averaged(*this, self, 2, pooling_windows(kernel_size, stride, padding, {1}), ceil_mode,
                   divisor_override);
}

void avg_pool3d_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, bool ceil_mode, bool /*count_include_pad*/,
                           std::optional<int64_t> divisor_override) {
  const Windows windows = pooling_windows(kernel_size, stride, padding, {1}, 3);
  declare_averaged(*this, self, 3, windows, ceil_mode, divisor_override);
  check(windows.z.size <= self.size(-3) && windows.y.size <= self.size(-2) &&
            windows.x.size <= self.size(-1),
        "a kernel of ", kernel_size, " must fit shape ", self.sizes(), " without its padding");
}

void _adaptive_avg_pool2d_meta::meta(const TensorBase& self, IntArrayRef output_size) {
  check_output_size(self, output_size, 2);
  declare_outputs(*this, self, output_size, {self.dtype()});
}

void _adaptive_avg_pool3d_meta::meta(const TensorBase& self, IntArrayRef output_size) {
  check_output_size(self, output_size, 3);
  declare_outputs(*this, self, output_size, {self.dtype()});
}

void adaptive_max_pool2d_meta::meta(const TensorBase& self, IntArrayRef output_size) {
  declare_adaptive_maxima(*this, self, output_size, 2);
}

void adaptive_max_pool3d_meta::meta(const TensorBase& self, IntArrayRef output_size) {
  declare_adaptive_maxima(*this, self, output_size, 3);
}

void fractional_max_pool2d_meta::meta(const TensorBase& self, IntArrayRef kernel_size,
                                      IntArrayRef output_size, const TensorBase& random_samples) {
  declare_fractional(*this, self, kernel_size, output_size, random_samples, 2);
}

void fractional_max_pool3d_meta::meta(const TensorBase& self, IntArrayRef kernel_size,
                                      IntArrayRef output_size, const TensorBase& random_samples) {
  declare_fractional(*this, self, kernel_size, output_size, random_samples, 3);
}

}  // namespace at::inline mini::native
