#pragma once

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/ops/derived_forms.h>

// What composites of several families share.

namespace at::inline mini::native {

inline bool is_given(const std::optional<Tensor>& tensor) { return tensor && tensor->defined(); }

/// The dtype of a real result. It refuses a complex one, whose imaginary parts would be lost.
inline ScalarType floating_or_default(ScalarType dtype) {
  check_dtype(dtype, Dtypes::All);
  return isFloatingType(dtype) ? dtype : kDefaultFloat;
}

/// A 16-bit float as float32, so that a result of several steps is rounded once. Others stay.
Tensor widened(Backend backend, const Tensor& tensor);

/// All elements along one dimension, as a view if possible.
Tensor flattened(Backend backend, const Tensor& tensor);

/// `tensor`, with dimensions of size 1 added as NumPy adds them, until it has `rank`, from 1 to 3.
Tensor with_least_rank(Backend backend, const Tensor& tensor, int64_t rank);

/// For an in-place form that writes through a view or a copy, whose own check would not see this.
void check_not_expanded(const Tensor& self);

/// The end of an in-place form that has worked out its result aside.
Tensor& assign(Backend backend, Tensor& self, const Tensor& result);

/// Whether a check of values has any to read. A tracer must see them being read.
inline bool has_values(Backend backend, const Tensor& tensor) {
  return !tensor.is_meta() || backend.key() == DispatchKey::Tracer;
}

/// What an operator whose result has a shape that depends on values does on Meta.
[[noreturn]] void fail_without_values();

}  // namespace at::inline mini::native
