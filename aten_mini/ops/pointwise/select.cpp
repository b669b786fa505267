// Meta functions of the operators that pick each element from among their inputs.

#include <aten_mini/native/clamp.h>
#include <aten_mini/native/masked_fill.h>
#include <aten_mini/native/where.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

template <class Meta>
void select_bounds(Meta& op, bool has_min, bool has_max) {
  check(has_min || has_max, "min or max must be given");
  op.select_formula(has_min && has_max ? Meta::Clamp : has_min ? Meta::Maximum : Meta::Minimum);
}

/// The result is a contiguous tensor of the dtype of `self`.
void build_masked(TensorIteratorBase& op, std::initializer_list<const TensorBase*> inputs,
                  PointwiseRules rules) {
  const TensorBase& self = *inputs.begin()[0];
  const TensorBase& mask = *inputs.begin()[1];
  check(mask.dtype() == kBool, "mask must have dtype bool, got ", mask.dtype());
  rules.common_dtype = self.dtype();
  rules.is_result_contiguous = true;
  op.build_pointwise(inputs, rules);
  op.declare(MetaBase::kUpdatesFirstInput);
}

void check_number_fits(const TensorBase& operand, ScalarType dtype, const char* argument) {
  if (!operand.is_wrapped_number() || !operand.is_cpu()) return;
  Scalar::load(operand.raw_data(), operand.dtype()).check_fits(dtype, argument);
}

}  // namespace

void clamp_meta::meta(const TensorBase& self, const std::optional<Scalar>& min,
                      const std::optional<Scalar>& max) {
  select_bounds(*this, min.has_value(), max.has_value());
  PointwiseRules rules = kRules;
  rules.common_dtype =
      promote_types(result_type(self, min.value_or(false)), result_type(self, max.value_or(false)));
  build_pointwise({&self}, rules);
  if (min) add_constant(*min, "min");
  if (max) add_constant(*max, "max");
}

void clamp_Tensor_meta::meta(const TensorBase& self, const TensorBase& min, const TensorBase& max) {
  select_bounds(*this, min.defined(), max.defined());
  if (formula() == Clamp) {
    build_pointwise({&self, &min, &max}, kRules);
  } else {
    build_pointwise({&self, min.defined() ? &min : &max}, kRules);
  }
}

void where_self_meta::meta(const TensorBase& condition, const TensorBase& self,
                           const TensorBase& other) {
  check(condition.dtype() == kBool, "condition must have dtype bool, got ", condition.dtype());
  build_pointwise({&condition, &self, &other}, kRules);
  // As in PyTorch, a number that is too large for a 16-bit float becomes infinite.
  if (isReducedFloatingType(result_dtype())) return;
  check_number_fits(self, result_dtype(), "self");
  check_number_fits(other, result_dtype(), "other");
}

void masked_fill_Scalar_meta::meta(const TensorBase& self, const TensorBase& mask,
                                   const Scalar& value) {
  build_masked(*this, {&self, &mask}, kRules);
  value.check_fits(self.dtype(), "value");
  add_constant(value, "value");
}

void masked_fill_Tensor_meta::meta(const TensorBase& self, const TensorBase& mask,
                                   const TensorBase& value) {
  check(value.dim() == 0, "value must have no dimensions, got shape ", value.sizes());
  build_masked(*this, {&self, &mask, &value}, kRules);
}

}  // namespace at::inline mini::native
