#include <aten_mini/native/celu.h>
#include <aten_mini/native/gelu.h>
#include <aten_mini/native/glu.h>
#include <aten_mini/native/hardtanh.h>
#include <aten_mini/native/prelu.h>
#include <aten_mini/native/softshrink.h>

namespace at::inline mini::native {

void gelu_meta::meta(const TensorBase& self, std::string_view approximate) {
  check(approximate == "none" || approximate == "tanh",
        "approximate must be 'none' or 'tanh', got '", approximate, "'");
  select_formula(approximate == "none" ? Gelu : GeluTanh);
  build_pointwise({&self}, kRules);
}

void hardtanh_meta::meta(const TensorBase& self, const Scalar& min_val, const Scalar& max_val) {
  build_pointwise({&self}, kRules);
  add_constant(min_val, "min_val");
  add_constant(max_val, "max_val");
  check(self.dtype() != kByte || (min_val.toDouble() >= 0 && max_val.toDouble() >= 0),
        "the limits for uint8 cannot be negative, got ", min_val, " and ", max_val);
}

void prelu_meta::meta(const TensorBase& self, const TensorBase& weight) {
  const int64_t channels = self.dim() > 1 ? self.size(1) : 1;
  check(weight.dim() <= 1 && (weight.numel() == 1 || weight.numel() == channels),
        "weight must hold one slope, or one for each of the ", channels, " channels, got shape ",
        weight.sizes());
  DimVector sizes(self.sizes().size(), 1);
  DimVector strides(sizes.size(), 1);
  if (weight.numel() != 1) {
    sizes[1] = channels;
    strides[1] = weight.stride(0);
    strides[0] = channels * strides[1];
  }
  build_pointwise({&self, view_of(weight, sizes, strides)}, kRules);
}

void glu_meta::meta(const TensorBase& self, int64_t dim) {
  check(self.dim() > 0, "self must have at least one dimension");
  const int64_t d = wrap_dim(dim, self.dim());
  check(self.size(d) % 2 == 0, "dimension ", d, " must have an even size, got shape ",
        self.sizes());
  DimVector half(self.sizes());
  half[d] /= 2;
  const int64_t offset = self.numel() == 0 ? 0 : half[d] * self.stride(d);
  const TensorBase* values = view_of(self, half, self.strides());
  build_pointwise({values, view_of(self, half, self.strides(), offset)}, kRules);
}

void celu_meta::meta(const TensorBase& self, const Scalar& alpha) {
  check(alpha.toDouble() != 0, "alpha cannot be 0");
  build_pointwise({&self}, kRules);
  for (const Scalar value : {alpha.toDouble(), 1.0, 1 / alpha.toDouble()})
    add_constant(value, "alpha");
}

void softshrink_meta::meta(const TensorBase& self, const Scalar& lambd) {
  build_pointwise({&self}, kRules);
  check(lambd.toDouble() >= 0 && lambd.toDouble() <= largest_finite(self.dtype()),
        "lambd must be from 0 to the largest ", self.dtype(), ", got ", lambd);
  add_constant(lambd, "lambd");
}

}  // namespace at::inline mini::native
