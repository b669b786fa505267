#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_upsample_bicubic2d_aa.h>
#include <aten_mini/native/_upsample_bilinear2d_aa.h>
#include <aten_mini/native/_upsample_nearest_exact1d.h>
#include <aten_mini/native/_upsample_nearest_exact2d.h>
#include <aten_mini/native/_upsample_nearest_exact3d.h>
#include <aten_mini/native/upsample_bicubic2d.h>
#include <aten_mini/native/upsample_bilinear2d.h>
#include <aten_mini/native/upsample_linear1d.h>
#include <aten_mini/native/upsample_nearest1d.h>
#include <aten_mini/native/upsample_nearest1d_backward.h>
#include <aten_mini/native/upsample_nearest2d.h>
#include <aten_mini/native/upsample_nearest3d.h>
#include <aten_mini/native/upsample_trilinear3d.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini::native {
namespace {

/// By the number of dimensions that are resampled.
constexpr const char* kAxes[] = {"", "width", "height, width", "depth, height, width"};

void check_output_size(IntArrayRef output_size, size_t dims) {
  check(output_size.size() == dims, "output_size must have ", dims,
        dims == 1 ? " entry (" : " entries (", kAxes[dims], "), got ", output_size);
  for (const int64_t size : output_size)
    check(size > 0, "output_size must be positive, got ", output_size);
}

/// Declares the result of resampling the last `dims` dimensions.
void declare_resampled(MetaBase& op, const TensorBase& self, IntArrayRef output_size, size_t dims,
                       Dtypes dtypes, bool takes_any_strides = false) {
  const IntArrayRef sizes = self.sizes();
  check(sizes.size() == dims + 2, "self must have ", dims + 2, " dimensions (batch, channel, ",
        kAxes[dims], "), got shape ", sizes);
  check(checked_numel(sizes.slice(1)) > 0,
        "self may be empty only in its batch dimension, got shape ", sizes);
  check_output_size(output_size, dims);
  check_dtype(self.dtype(), dtypes);
  DimVector shape(sizes.slice(0, 2));
  shape.append(output_size);
  const DimVector strides = strides_for(shape, self.suggest_memory_format());
  takes_any_strides ? op.set_output_raw_strided(0, shape, strides, self.options())
                    : op.set_output_strided(0, shape, strides, self.options());
}

}  // namespace

auto upsample_nearest1d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                   std::optional<double> scales) -> Precomputed {
  declare_resampled(*this, self, output_size, 1, detail::kNearestDtypes);
  return {detail::upsample_step(self.size(2), output_size[0], scales, self.dtype())};
}

void upsample_nearest2d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                   std::optional<double> /*scales_h*/,
                                   std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 2, detail::kNearestDtypes);
}

void upsample_linear1d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                  bool /*align_corners*/, std::optional<double> /*scales*/) {
  declare_resampled(*this, self, output_size, 1, Dtypes::Floating, true);
}

void upsample_bilinear2d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                    bool /*align_corners*/, std::optional<double> /*scales_h*/,
                                    std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 2, detail::kNearestDtypes, true);
}

void upsample_bicubic2d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                   bool /*align_corners*/, std::optional<double> /*scales_h*/,
                                   std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 2, detail::kNearestDtypes, true);
}

void upsample_nearest3d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                   std::optional<double> /*scales_d*/,
                                   std::optional<double> /*scales_h*/,
                                   std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 3, detail::kNearestDtypes);
}

void _upsample_nearest_exact1d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                          std::optional<double> /*scales*/) {
  declare_resampled(*this, self, output_size, 1, detail::kNearestDtypes);
}

void _upsample_nearest_exact2d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                          std::optional<double> /*scales_h*/,
                                          std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 2, detail::kNearestDtypes);
}

void _upsample_nearest_exact3d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                          std::optional<double> /*scales_d*/,
                                          std::optional<double> /*scales_h*/,
                                          std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 3, detail::kNearestDtypes);
}

void upsample_trilinear3d_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                     bool /*align_corners*/, std::optional<double> /*scales_d*/,
                                     std::optional<double> /*scales_h*/,
                                     std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 3, Dtypes::Floating);
}

void _upsample_bilinear2d_aa_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                        bool /*align_corners*/, std::optional<double> /*scales_h*/,
                                        std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 2, detail::kNearestDtypes);
}

void _upsample_bicubic2d_aa_meta::meta(const TensorBase& self, IntArrayRef output_size,
                                       bool /*align_corners*/, std::optional<double> /*scales_h*/,
                                       std::optional<double> /*scales_w*/) {
  declare_resampled(*this, self, output_size, 2, detail::kNearestDtypes);
}

auto upsample_nearest1d_backward_meta::meta(const TensorBase& grad_output, IntArrayRef output_size,
                                            IntArrayRef input_size, std::optional<double> scales)
    -> Precomputed {
  check_output_size(output_size, 1);
  const int64_t width = output_size[0];
  check(input_size.size() == 3, "input_size must have 3 entries (batch, channel, width), got ",
        input_size);
  check(input_size[2] > 0, "input_size must have a positive width, got ", input_size);
  const int64_t expected[] = {input_size[0], input_size[1], width};
  check(grad_output.sizes() == expected, "grad_output must have the shape of the output, ",
        IntArrayRef(expected), ", got ", grad_output.sizes());
  check_dtype(grad_output.dtype(), Dtypes::Floating);
  set_output_contiguous(0, input_size, grad_output.options());
  return {detail::upsample_step(input_size[2], width, scales, grad_output.dtype())};
}

}  // namespace at::inline mini::native
