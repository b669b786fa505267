// The operators of one tensor whose meta function says more than their YAML entry can.

#include <aten_mini/native/bitwise_not.h>
#include <aten_mini/native/deg2rad.h>
#include <aten_mini/native/frexp.h>
#include <aten_mini/native/isneginf.h>
#include <aten_mini/native/isposinf.h>
#include <aten_mini/native/nan_to_num.h>
#include <aten_mini/native/rad2deg.h>
#include <aten_mini/native/round.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini::native {
namespace {

/// `Equal` looks for the infinity. No integer is one, and `IsNan` says so without reading any.
template <class Meta>
void build_search(Meta& op, const TensorBase& self, double infinity) {
  op.build_pointwise({&self}, Meta::kRules);
  op.select_formula(self.is_floating_point() ? Meta::Equal : Meta::IsNan);
  if (self.is_floating_point()) op.add_constant(infinity, "");
}

}  // namespace

void bitwise_not_meta::meta(const TensorBase& self) {
  select_formula(self.dtype() == kBool ? BoolNot : BitwiseNot);
  build_pointwise({&self}, kRules);
}

void round_decimals_meta::meta(const TensorBase& self, int64_t decimals) {
  build_pointwise({&self}, kRules);
  select_formula(decimals == 0 ? Round : decimals > 0 ? RoundToFraction : RoundToMultiple);
  if (decimals == 0) return;
  check_dtype(self.dtype(), Dtypes::Floating);
  const Scalar power = __builtin_pow(10, __builtin_fabs(static_cast<double>(decimals)));
  add_constant(self.dtype() == kDouble ? power : power.cast<float>(), "10 to the decimals");
}

void nan_to_num_meta::meta(const TensorBase& self, std::optional<double> nan,
                           std::optional<double> posinf, std::optional<double> neginf) {
  build_pointwise({&self}, kRules);
  const ScalarType dtype = self.dtype();
  const double largest = largest_finite(dtype);
  for (const Scalar value :
       {nan.value_or(0), posinf.value_or(largest), neginf.value_or(-largest)}) {
    // Integers have nothing to replace, and a replacement may overflow to infinity.
    add_constant(!isFloatingType(dtype) ? 0 : dtype == kDouble ? value : value.cast<float>(), "");
  }
}

void isneginf_meta::meta(const TensorBase& self) {
  build_search(*this, self, -__builtin_huge_val());
}

void isposinf_meta::meta(const TensorBase& self) {
  build_search(*this, self, __builtin_huge_val());
}

void deg2rad_meta::meta(const TensorBase& self) {
  build_pointwise({&self}, kRules);
  add_constant(0.017453292519943295, "");
}

void rad2deg_meta::meta(const TensorBase& self) {
  build_pointwise({&self}, kRules);
  add_constant(57.29577951308232, "");
}

void frexp_Tensor_meta::meta(const TensorBase& self) {
  check(self.is_floating_point(), "self must be floating, got ", self.dtype());
  const DimVector strides = strides_like(self);
  set_output_strided(0, self.sizes(), strides, self.options());
  set_output_strided(1, self.sizes(), strides, self.options().dtype(kInt));
}

}  // namespace at::inline mini::native
