// The binary operators whose meta function says more than their YAML entry can.

#include <aten_mini/native/add.h>
#include <aten_mini/native/div.h>
#include <aten_mini/native/sub.h>

namespace at::inline mini::native {
namespace {

/// Gives the Add formula its `factor`, which is `alpha` or its negative.
void add_alpha(TensorIteratorBase& op, const Scalar& alpha, const Scalar& factor) {
  const ScalarType dtype = op.common_dtype();
  check(!alpha.isBoolean() || dtype == kBool, "alpha can be a bool only if the result is, got ",
        dtype);
  check(!alpha.isFloatingPoint() || isFloatingType(dtype), "alpha must be an integer for ", dtype,
        " tensors, got ", alpha);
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
    select_formula(rounding_mode == "trunc" ? DivTrunc : DivFloor);
  }
  build_pointwise({&self, &other}, rules);
}

}  // namespace at::inline mini::native
