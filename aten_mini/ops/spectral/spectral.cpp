#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_fft_c2c.h>
#include <aten_mini/native/_fft_c2r.h>
#include <aten_mini/native/_fft_r2c.h>
#include <aten_mini/native/_overlap_add.h>
#include <aten_mini/ops/spectral/spectral.h>

namespace at::inline mini::native {
namespace {

void check_transform(const TensorBase& self, IntArrayRef dim, int64_t normalization) {
  check(normalization >= kUnscaled && normalization <= kByLength,
        "normalization must be 0, 1 or 2, got ", normalization);
  dim_mask(dim, self.dim());
  for (const int64_t d : dim) {
    check(self.size(d) > 0, "a dimension that is transformed cannot be empty, got shape ",
          self.sizes());
  }
}

/// Of `self`, with another size in the last of `dim`.
DimVector with_last_size(const TensorBase& self, IntArrayRef dim, int64_t size) {
  DimVector shape(self.sizes());
  shape[wrap_dim(dim.back(), self.dim())] = size;
  return shape;
}

}  // namespace

void _fft_c2c_meta::meta(const TensorBase& self, IntArrayRef dim, int64_t normalization,
                         bool /*forward*/) {
  check_dtype(self.dtype(), Dtypes::Complex);
  check_transform(self, dim, normalization);
  set_output_raw_strided(0, self.sizes(), {}, self.options());
  allow_output_cast(0, OutputCast::SameKind);
}

void _fft_r2c_meta::meta(const TensorBase& self, IntArrayRef dim, int64_t normalization,
                         bool onesided) {
  check_dtype(self.dtype(), kFloatOrDouble);
  check(!dim.empty(), "dim cannot be empty");
  check_transform(self, dim, normalization);
  const int64_t length = self.size(dim.back());
  set_output_raw_strided(0, with_last_size(self, dim, onesided ? length / 2 + 1 : length), {},
                         self.options().dtype(toComplexType(self.dtype())));
  allow_output_cast(0, OutputCast::SameKind);
}

void _fft_c2r_meta::meta(const TensorBase& self, IntArrayRef dim, int64_t normalization,
                         int64_t last_dim_size) {
  check_dtype(self.dtype(), Dtypes::Complex);
  check(!dim.empty(), "dim cannot be empty");
  check_transform(self, dim, normalization);
  check(last_dim_size > 0 && last_dim_size / 2 < self.size(dim.back()),
        "last_dim_size must be positive and below twice the ", self.size(dim.back()),
        " frequencies of self, got ", last_dim_size);
  set_output_raw_strided(0, with_last_size(self, dim, last_dim_size), {},
                         self.options().dtype(toRealValueType(self.dtype())));
  allow_output_cast(0, OutputCast::SameKind);
}

void _overlap_add_meta::meta(const TensorBase& frames, int64_t hop, int64_t start, int64_t length,
                             bool /*is_divisor*/) {
  check(frames.dim() >= 2 && frames.size(-2) > 0,
        "frames must have the shape [..., frame, sample], got ", frames.sizes());
  check_dtype(frames.dtype(), kFloatOrDouble | Dtypes::Complex);
  check(hop > 0 && start >= 0 && length >= 0 &&
            checked_add(start, length) <=
                checked_add(checked_mul(hop, frames.size(-2) - 1), frames.size(-1)),
        "frames of shape ", frames.sizes(), " with a hop of ", hop, " do not cover ", length,
        " samples from ", start);
  DimVector shape(frames.sizes().slice(0, frames.sizes().size() - 2));
  shape.push_back(length);
  set_output_contiguous(0, shape, frames.options());
  declare(MetaBase::kTakesComplexOnCuda);
}

}  // namespace at::inline mini::native
