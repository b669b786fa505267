#pragma once

#include <aten_mini/core/scalar.h>

namespace at::inline mini {

class TensorBase;
class TensorIteratorBase;

namespace cpu {

/// Copies operand 1 to operand 0, converting as `at::convert` does. Equal dtypes keep their bits.
AT_API void copy(const TensorIteratorBase& iter);

/// The same for an impl's own use, without any check. `from` broadcasts to the shape of `to`.
AT_API void copy(const TensorBase& to, const TensorBase& from);

/// Sets every element of operand 0, which may be expanded. The range of `value` is not checked.
AT_API void fill(const TensorIteratorBase& iter, const Scalar& value);

}  // namespace cpu
}  // namespace at::inline mini
