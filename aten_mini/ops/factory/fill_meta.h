#pragma once

#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::native {

/// The end of a meta function for `shared_impl: fill`, which has declared its output.
inline void build_fill(TensorIteratorBase& op, const Scalar& value, const char* argument) {
  op.build_elementwise({});
  op.declare(MetaBase::kUniform);
  value.check_fits(op.result_dtype(), argument);
  op.add_constant(value, argument);
}

}  // namespace at::inline mini::native
