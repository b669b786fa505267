// The operators of one tensor whose meta function says more than their YAML entry can.

#include <aten_mini/native/bitwise_not.h>
#include <aten_mini/native/deg2rad.h>
#include <aten_mini/native/isneginf.h>
#include <aten_mini/native/isposinf.h>
#include <aten_mini/native/logit.h>
#include <aten_mini/native/nan_to_num.h>
#include <aten_mini/native/rad2deg.h>
#include <aten_mini/native/round.h>

namespace at::inline mini::native {
namespace {

/// Makes `Equal` look for an infinity, which no integer is as a float either.
void build_search(TensorIteratorBase& op, const TensorBase& self, PointwiseRules rules,
                  double infinity) {
  rules.promotion = Promotion::Float;
  op.build_pointwise({&self}, rules);
  op.add_constant(infinity, "");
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
  build_search(*this, self, kRules, -__builtin_huge_val());
}

void isposinf_meta::meta(const TensorBase& self) {
  build_search(*this, self, kRules, __builtin_huge_val());
}

void deg2rad_meta::meta(const TensorBase& self) {
  build_pointwise({&self}, kRules);
  add_constant(0.017453292519943295, "");
}

void rad2deg_meta::meta(const TensorBase& self) {
  build_pointwise({&self}, kRules);
  add_constant(57.29577951308232, "");
}

void logit_meta::meta(const TensorBase& self, std::optional<double> eps) {
  build_pointwise({&self}, kRules);
  add_constant(eps.value_or(-1) < 0 ? -__builtin_huge_val() : eps.value_or(0), "eps");
}

}  // namespace at::inline mini::native
