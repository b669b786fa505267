#include <aten_mini/core/geometry.h>
#include <aten_mini/native/col2im.h>
#include <aten_mini/native/convolution.h>
#include <aten_mini/native/im2col.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

Windows patch_windows(IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding,
                      IntArrayRef stride) {
  check(
      kernel_size.size() == 2 && dilation.size() == 2 && padding.size() == 2 && stride.size() == 2,
      "kernel_size, dilation, padding and stride must have 2 entries each, got ", kernel_size, ", ",
      dilation, ", ", padding, " and ", stride);
  return convolution_windows(kernel_size, stride, padding, dilation);
}

int64_t count_patches(const Windows& windows, int64_t height, int64_t width) {
  return checked_mul(count_places(height, windows.y, false), count_places(width, windows.x, false));
}

/// The batch of a tensor that has `rank` more dimensions, none of them empty.
DimVector batch_of(const TensorBase& self, size_t rank, const char* names) {
  const size_t batch = self.sizes().size() - rank;
  check(batch <= 1 && checked_numel(self.sizes().slice(batch)) > 0,
        "self must have the dimensions (batch,) ", names,
        ", of which only the batch may be empty, got shape ", self.sizes());
  return self.sizes().slice(0, batch);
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

Windows uneven_windows(IntArrayRef kernel, IntArrayRef stride, IntArrayRef padding,
                       IntArrayRef dilation) {
  if (padding.size() != 4) return convolution_windows(kernel, stride, padding, dilation);
  Windows windows = convolution_windows(kernel, stride, padding.slice(0, 2), dilation);
  windows.y.excess = window_entry(padding, 2, 4, 0, "padding") - windows.y.padding;
  windows.x.excess = window_entry(padding, 3, 4, 0, "padding") - windows.x.padding;
  return windows;
}

int64_t count_places(int64_t size, Window window, bool ceil_mode) {
  const int64_t room =
      checked_add(size, 2 * window.padding + window.excess + (ceil_mode ? window.stride - 1 : 0)) -
      window.span();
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

Windows convolution_windows(IntArrayRef kernel, IntArrayRef stride, IntArrayRef padding,
                            IntArrayRef dilation) {
  const size_t count = kernel.size();
  const auto along = [&](size_t d) {
    return Window{window_entry(kernel, d, count, 1, "the kernel's size"),
                  window_entry(stride, d, count, 1, "stride"),
                  window_entry(padding, d, count, 0, "padding"),
                  window_entry(dilation, d, count, 1, "dilation")};
  };
  return {count > 1 ? along(count - 2) : Window(), along(count - 1),
          count > 2 ? along(0) : Window()};
}

void convolution_meta::meta(const TensorBase& input, const TensorBase& weight,
                            const TensorBase& bias, IntArrayRef stride, IntArrayRef padding,
                            IntArrayRef dilation, bool transposed, IntArrayRef output_padding,
                            int64_t groups) {
  check(weight.dim() >= 3 && input.dim() == weight.dim(),
        "input and weight must have the same number of dimensions, at least 3, got shapes ",
        input.sizes(), " and ", weight.sizes());
  check<NotImplementedError>(weight.dim() <= 5,
                             "only 1 to 3 spatial dimensions are supported, got a weight of shape ",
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
        size, windows.along(d, count), transposed,
        transposed ? window_entry(output_padding, d, count, 0, "output_padding") : 0));
  }
  const MemoryFormat format = input.suggest_memory_format() == MemoryFormat::Contiguous
                                  ? weight.suggest_memory_format()
                                  : input.suggest_memory_format();
  set_output_strided(0, shape, strides_for(shape, format), input.options());
}

void im2col_meta::meta(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef dilation,
                       IntArrayRef padding, IntArrayRef stride) {
  const Windows windows = patch_windows(kernel_size, dilation, padding, stride);
  DimVector shape = batch_of(self, 3, "channel, height and width");
  shape.append({checked_mul(self.size(-3), windows.y.size * windows.x.size),
                count_patches(windows, self.size(-2), self.size(-1))});
  set_output_contiguous(0, shape, self.options());
  declare(MetaBase::kTakesComplexOnCuda);
}

void col2im_meta::meta(const TensorBase& self, IntArrayRef output_size, IntArrayRef kernel_size,
                       IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) {
  const Windows windows = patch_windows(kernel_size, dilation, padding, stride);
  check(output_size.size() == 2, "output_size must have 2 entries (height, width), got ",
        output_size);
  DimVector shape = batch_of(self, 2, "element and patch");
  const int64_t taps = windows.y.size * windows.x.size;
  check(self.size(-2) % taps == 0, "the ", taps,
        " elements of the kernel must divide those of a patch, got shape ", self.sizes());
  shape.append({self.size(-2) / taps, window_entry(output_size, 0, 2, 0, "output_size"),
                window_entry(output_size, 1, 2, 0, "output_size")});
  const int64_t patches = count_patches(windows, output_size[0], output_size[1]);
  check(self.size(-1) == patches, "self must have ", patches, " patches for an output_size of ",
        output_size, ", got shape ", self.sizes());
  check_dtype(self.dtype(), Dtypes::Floating | Dtypes::Bool);
  set_output_contiguous(0, shape, self.options());
}

}  // namespace at::inline mini::native
