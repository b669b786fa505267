#include <aten_mini/core/geometry.h>
#include <aten_mini/native/affine_grid_generator.h>
#include <aten_mini/native/grid_sampler_2d.h>
#include <aten_mini/native/grid_sampler_3d.h>

namespace at::inline mini::native {
namespace {

void declare_sampled(MetaBase& op, const TensorBase& input, const TensorBase& grid,
                     int64_t interpolation_mode, int64_t padding_mode, int64_t dims) {
  check(input.dim() == dims + 2 && grid.dim() == dims + 2 && grid.size(0) == input.size(0) &&
            grid.size(-1) == dims,
        "input and grid must have ", dims + 2,
        " dimensions and the same batch, and the last size of grid must be ", dims, ", got shapes ",
        input.sizes(), " and ", grid.sizes());
  check(checked_numel(input.sizes().slice(2)) > 0,
        "input may be empty only in its batch or channels, got shape ", input.sizes());
  check(interpolation_mode >= 0 && interpolation_mode <= (dims == 2 ? 2 : 1),
        "interpolation_mode must be 0 (bilinear), 1 (nearest) or, for images, 2 (bicubic), got ",
        interpolation_mode);
  check(padding_mode >= 0 && padding_mode <= 2,
        "padding_mode must be 0 (zeros), 1 (border) or 2 (reflection), got ", padding_mode);
  check_dtype(input.dtype(), Dtypes::Floating);
  check(grid.dtype() == input.dtype(), "grid must have the dtype of input, ", input.dtype(),
        ", got ", grid.dtype());
  DimVector shape(input.sizes().slice(0, 2));
  shape.append(grid.sizes().slice(1, dims));
  op.set_output_contiguous(0, shape, input.options());
}

}  // namespace

void grid_sampler_2d_meta::meta(const TensorBase& input, const TensorBase& grid,
                                int64_t interpolation_mode, int64_t padding_mode,
                                bool /*align_corners*/) {
  declare_sampled(*this, input, grid, interpolation_mode, padding_mode, 2);
}

void grid_sampler_3d_meta::meta(const TensorBase& input, const TensorBase& grid,
                                int64_t interpolation_mode, int64_t padding_mode,
                                bool /*align_corners*/) {
  declare_sampled(*this, input, grid, interpolation_mode, padding_mode, 3);
}

void affine_grid_generator_meta::meta(const TensorBase& theta, IntArrayRef size,
                                      bool /*align_corners*/) {
  check(size.size() == 4 || size.size() == 5,
        "size must be that of a batch of images or of volumes, got ", size);
  const auto dims = static_cast<int64_t>(size.size()) - 2;
  const int64_t expected[] = {size[0], dims, dims + 1};
  check(theta.sizes() == expected, "theta must have shape ", IntArrayRef(expected),
        " for a size of ", size, ", got ", theta.sizes());
  check_dtype(theta.dtype(), Dtypes::Floating);
  DimVector shape(size);
  shape.erase(1);
  shape.push_back(dims);
  set_output_contiguous(0, shape, theta.options());
}

}  // namespace at::inline mini::native
