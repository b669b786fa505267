#include <algorithm>

#include <aten_mini/native/upsample_nearest1d.h>
#include <aten_mini/native/upsample_nearest1d_backward.h>
#include <aten_mini/ops/upsample_index.h>

namespace at::inline mini::native {
namespace {

void check_dtype(const TensorBase& tensor, Dtypes supported) {
  if (!contains(supported, tensor.dtype()))
    detail::fail_unsupported_dtype(tensor.dtype(), supported);
}

int64_t checked_output_width(IntArrayRef output_size) {
  check(output_size.size() == 1, "output_size must have 1 entry (width), got ", output_size);
  check(output_size[0] > 0, "output_size must be positive, got ", output_size);
  return output_size[0];
}

/// The step of a NearestIndex: from the scale if a positive one is given, else from the sizes.
double nearest_step(int64_t input_size, int64_t output_size, std::optional<double> scale,
                    ScalarType dtype) {
  // The bound changes no index, and keeps an infinite step from meeting position 0.
  if (scale.has_value() && *scale > 0) return std::min(1 / *scale, 0x1p64);
  if (dtype == kDouble) return static_cast<double>(input_size) / static_cast<double>(output_size);
  return static_cast<float>(input_size) / static_cast<float>(output_size);
}

}  // namespace

auto upsample_nearest1d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                   std::optional<double> scales) -> Precomputed {
  const IntArrayRef sizes = self.sizes();
  check(sizes.size() == 3, "self must have 3 dimensions (batch, channel, width), got shape ",
        sizes);
  check(sizes[1] > 0 && sizes[2] > 0, "self may be empty only in its batch dimension, got shape ",
        sizes);
  const int64_t width = checked_output_width(output_size);
  check_dtype(self, detail::kNearestDtypes);
  set_output_contiguous(0, {sizes[0], sizes[1], width}, self.options());
  return {nearest_step(sizes[2], width, scales, self.dtype())};
}

auto upsample_nearest1d_backward_meta::meta(const TensorBase& grad_output, IntArrayRef output_size,
                                            IntArrayRef input_size, std::optional<double> scales)
    -> Precomputed {
  const int64_t width = checked_output_width(output_size);
  check(input_size.size() == 3, "input_size must have 3 entries (batch, channel, width), got ",
        input_size);
  check(input_size[2] > 0, "input_size must have a positive width, got ", input_size);
  const int64_t expected[] = {input_size[0], input_size[1], width};
  check(grad_output.sizes() == expected, "grad_output must have the shape of the output, ",
        IntArrayRef(expected), ", got ", grad_output.sizes());
  check_dtype(grad_output, Dtypes::Floating);
  set_output_contiguous(0, input_size, grad_output.options());
  return {nearest_step(input_size[2], width, scales, grad_output.dtype())};
}

}  // namespace at::inline mini::native
