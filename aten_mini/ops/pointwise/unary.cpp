// The operators of one tensor whose meta function says more than their YAML entry can.

#include <aten_mini/native/bitwise_not.h>
#include <aten_mini/native/nan_to_num.h>
#include <aten_mini/native/round.h>

namespace at::inline mini::native {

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

}  // namespace at::inline mini::native
