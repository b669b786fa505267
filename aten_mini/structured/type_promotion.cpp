#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini {
namespace {

using detail::kind_of;

/// The dtype of a senior group of operands, unless the junior group is of a higher kind.
ScalarType defer(ScalarType senior, ScalarType junior) {
  if (senior == ScalarType::Undefined) return junior;
  if (isComplexType(junior) && isFloatingType(senior)) return toComplexType(senior);
  return junior != ScalarType::Undefined && kind_of(junior) > kind_of(senior) ? junior : senior;
}

}  // namespace

ScalarType dtype_of_number(ScalarType type) {
  return type == kDouble          ? kDefaultFloat
         : type == kComplexDouble ? toComplexType(kDefaultFloat)
                                  : type;
}

ScalarType promote_types(ScalarType a, ScalarType b) {
  if (a == b || b == ScalarType::Undefined) return a;
  if (a == ScalarType::Undefined) return b;
  if (isComplexType(a) || isComplexType(b)) {
    return toComplexType(promote_types(toRealValueType(a), toRealValueType(b)));
  }
  if (kind_of(a) != kind_of(b)) return kind_of(a) > kind_of(b) ? a : b;
  if (elementSize(a) != elementSize(b)) return elementSize(a) > elementSize(b) ? a : b;
  // Of two different dtypes of one kind and size, neither holds the other.
  return isFloatingType(a) ? kFloat : kShort;
}

bool can_cast(ScalarType from, ScalarType to) { return kind_of(to) >= kind_of(from); }

ScalarType result_type(ArrayRef<const TensorBase*> operands) {
  ScalarType tensors = ScalarType::Undefined;
  ScalarType zero_dim = ScalarType::Undefined;
  ScalarType numbers = ScalarType::Undefined;
  for (const TensorBase* operand : operands) {
    if (operand->is_wrapped_number()) {
      numbers = promote_types(numbers, dtype_of_number(operand->dtype()));
    } else {
      ScalarType& group = operand->dim() > 0 ? tensors : zero_dim;
      group = promote_types(group, operand->dtype());
    }
  }
  return defer(tensors, defer(zero_dim, numbers));
}

ScalarType result_type(const TensorBase& a, const TensorBase& b) { return result_type({&a, &b}); }

ScalarType result_type(const TensorBase& tensor, const Scalar& number) {
  return defer(result_type(&tensor), dtype_of_number(number.type()));
}

}  // namespace at::inline mini
