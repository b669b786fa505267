#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {

/// The smallest dtype that is of the higher kind of the two and holds both where it can.
AT_API ScalarType promote_types(ScalarType a, ScalarType b);

/// Whether a cast keeps the kind: it is not from complex to real, from float to integer, nor from
/// a number to bool.
AT_API bool can_cast(ScalarType from, ScalarType to);

/// The dtype of a tensor that is made from a Scalar of this type.
AT_API ScalarType dtype_of_number(ScalarType type);

/// The dtype in which operands meet. Tensors with dimensions decide; 0-dim tensors, and after them
/// wrapped numbers, count only if they are of a higher kind (bool, integer, floating, complex).
AT_API ScalarType result_type(ArrayRef<const TensorBase*> operands);
AT_API ScalarType result_type(const TensorBase& a, const TensorBase& b);
AT_API ScalarType result_type(const TensorBase& tensor, const Scalar& number);

namespace detail {

/// 0 for bool, 1 for integers, 2 for floats and 3 for complex numbers.
constexpr int kind_of(ScalarType dtype) {
  return isFloatingType(dtype) ? 2 : isComplexType(dtype) ? 3 : (dtype == kBool ? 0 : 1);
}

}  // namespace detail
}  // namespace at::inline mini
