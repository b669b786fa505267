#pragma once

#include <aten_mini/core/scalar.h>

namespace at::inline mini {

class TensorBase;
class TensorIteratorBase;
struct LoopNest;

namespace detail {

/// Copies operand 1 of `nest`, whose strides may be negative, to operand 0. It is not empty.
void copy_nest(const LoopNest& nest, char* to, const char* from, ScalarType dtype);

}  // namespace detail

namespace cpu {

/// Copies operand 1 to operand 0, converting as `at::convert` does. Equal dtypes keep their bits.
AT_API void copy(const TensorIteratorBase& iter);

/// The same for an impl's own use, without any check. `from` broadcasts to the shape of `to`.
AT_API void copy(const TensorBase& to, const TensorBase& from);

/// Sets every element of operand 0, which may be expanded. The range of `value` is not checked.
AT_API void fill(const TensorIteratorBase& iter, const Scalar& value);

}  // namespace cpu
}  // namespace at::inline mini
