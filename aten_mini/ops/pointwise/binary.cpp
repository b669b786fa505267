// The binary operators whose meta function says more than their YAML entry can.

#include <aten_mini/native/add.h>
#include <aten_mini/native/addcdiv.h>
#include <aten_mini/native/div.h>
#include <aten_mini/native/float_power.h>
#include <aten_mini/native/lerp.h>
#include <aten_mini/native/nextafter.h>
#include <aten_mini/native/pow.h>
#include <aten_mini/native/sub.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// Gives the Add formula its `factor`, which is `alpha` or its negative.
void add_alpha(TensorIteratorBase& op, const Scalar& alpha, const Scalar& factor) {
  const ScalarType dtype = op.common_dtype();
  check(!alpha.isBoolean() || dtype == kBool, "alpha can be a bool only if the result is, got ",
        dtype);
  check(!alpha.isFloatingPoint() || !isIntegralType(dtype, true), "alpha must be an integer for ",
        dtype, " tensors, got ", alpha);
  if (isReducedFloatingType(dtype)) factor.check_fits(dtype, "alpha");
  op.add_constant(factor, "alpha");
}

}  // namespace

void add_meta::meta(const TensorBase& self, const TensorBase& other, const Scalar& alpha) {
  build_pointwise({&self, &other}, kRules);
  add_alpha(*this, alpha, alpha);
}

void sub_meta::meta(const TensorBase& self, const TensorBase& other, const Scalar& alpha) {
  check(self.dtype() != kBool && other.dtype() != kBool, "self and other cannot be bool, got ",
        self.dtype(), " and ", other.dtype());
  build_pointwise({&self, &other}, kRules);
  add_alpha(*this, alpha, -alpha);
}

void div_mode_meta::meta(const TensorBase& self, const TensorBase& other,
                         std::optional<std::string_view> rounding_mode) {
  PointwiseRules rules = kRules;
  if (!rounding_mode) {
    rules.promotion = Promotion::Float;
    select_formula(Div);
  } else {
    check(rounding_mode == "trunc" || rounding_mode == "floor",
          "rounding_mode must be None, 'trunc' or 'floor', got '", *rounding_mode, "'");
    rules.dtypes = Dtypes::Numeric;
    select_formula(rounding_mode == "trunc" ? DivTrunc : DivFloor);
  }
  build_pointwise({&self, &other}, rules);
}

void pow_Tensor_Scalar_meta::meta(const TensorBase& self, const Scalar& exponent) {
  PointwiseRules rules = kRules;
  rules.common_dtype = result_type(self, exponent);
  const double power =
      exponent.toComplexDouble().im == 0 ? exponent.cast<double>() : __builtin_nan("");
  check(power >= 0 || !isIntegralType(rules.common_dtype, true),
        "exponent cannot be negative for an integer result, got ", exponent);
  build_pointwise({&self}, rules);
  select_formula(power == 2      ? Square
                 : power == 3    ? Cube
                 : power == 0.5  ? Sqrt
                 : power == -0.5 ? Rsqrt
                 : power == -1   ? Reciprocal
                                 : Pow);
  if (formula() == Pow) add_constant(exponent, "exponent");
}

void lerp_Tensor_meta::meta(const TensorBase& self, const TensorBase& end,
                            const TensorBase& weight) {
  check(end.dtype() == self.dtype() && (weight.dtype() == self.dtype() || weight.dim() == 0),
        "self, end and weight must share one dtype, got ", self.dtype(), ", ", end.dtype(), " and ",
        weight.dtype());
  build_pointwise({&self, &end, &weight}, kRules);
}

void addcdiv_meta::meta(const TensorBase& self, const TensorBase& tensor1,
                        const TensorBase& tensor2, const Scalar& value) {
  check(tensor1.is_floating_point() || tensor2.is_floating_point(),
        "tensor1 or tensor2 must be floating, got ", tensor1.dtype(), " and ", tensor2.dtype());
  build_pointwise({&self, &tensor1, &tensor2}, kRules);
  add_constant(value, "value");
}

void float_power_Tensor_Tensor_meta::meta(const TensorBase& self, const TensorBase& exponent) {
  PointwiseRules rules = kRules;
  rules.common_dtype = kDouble;
  build_pointwise({&self, &exponent}, rules);
}

void nextafter_meta::meta(const TensorBase& self, const TensorBase& other) {
  build_pointwise({&self, &other}, kRules);
  const double most = largest_finite(common_dtype());
  const double epsilon = __builtin_ldexp(2, -detail::row_of(common_dtype()).precision);
  add_constant(epsilon * 5 / 8, "");
  add_constant(__builtin_ldexp(epsilon, 101 - __builtin_ilogb(most)), "");
  add_constant(most, "");
}

}  // namespace at::inline mini::native
