#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/scalar.h>
#include <aten_mini/structured/output_policy.h>

// The tensors and views that an impl makes on its way. Nothing here waits for the device.

namespace at::inline mini::detail::gpu {

template <class T>
T* data_of(const TensorBase& tensor) {
  return reinterpret_cast<T*>(tensor.raw_data());
}

/// `tensor` must be dense.
void fill_dense(const TensorBase& tensor, const Scalar& value);

TensorBase filled(IntArrayRef shape, const Scalar& value, ScalarType dtype, Device device);

/// Broadcasts and converts `from`, unless it is `to` itself.
void overwrite(const TensorBase& to, const TensorBase& from);

/// A contiguous copy. `tensor` is on `device`, or else is a 0-dim CPU tensor.
TensorBase copy_on(Device device, const TensorBase& tensor, ScalarType dtype);

/// The same, but `tensor` itself where that will do.
TensorBase contiguous_on(Device device, const TensorBase& tensor, ScalarType dtype);

TensorBase broadcast_view(const TensorBase& tensor, IntArrayRef shape);

/// `count` elements of a contiguous tensor from `first` on, as a vector.
TensorBase stretch_of(const TensorBase& dense, int64_t first, int64_t count);

/// A view without the dimensions in the mask `dims`, at the start of each.
TensorBase without_dims(const TensorBase& tensor, uint64_t dims);

/// `tensor` with `dims` flattened into one last dimension. It is a view where the strides allow.
TensorBase as_rows(const TensorBase& tensor, uint64_t dims);

/// The result of reducing `dims` of `self`, with or without `keepdim`, as one element for each of
/// the rows above. It may be undefined.
inline TensorBase per_row(const TensorBase& result, const TensorBase& self, uint64_t dims) {
  return result.defined() && result.dim() == self.dim() ? without_dims(result, dims) : result;
}

/// `contiguous_on` its own device. That of an undefined tensor is undefined.
inline TensorBase dense_as(const TensorBase& tensor, ScalarType dtype) {
  return tensor.defined() ? contiguous_on(tensor.device(), tensor, dtype) : tensor;
}

/// A view from `offset` elements further on. That of an undefined tensor is undefined.
inline TensorBase view_of(const TensorBase& tensor, IntArrayRef sizes, IntArrayRef strides,
                          int64_t offset = 0) {
  if (!tensor.defined()) return {};
  return make_view(tensor, sizes, strides, tensor.storage_offset() + offset);
}

/// Calls a template lambda with float, double or int64_t, whichever holds the dtype's values.
template <class Visitor>
void visit_wide(ScalarType dtype, const Visitor& visitor) {
  if (dtype == kDouble) return visitor.template operator()<double>();
  if (isFloatingType(dtype)) return visitor.template operator()<float>();
  visitor.template operator()<int64_t>();
}

/// The stride with which the dimensions from `first` on can be walked as one, if there is one.
std::optional<int64_t> stride_from(const TensorBase& tensor, int64_t first);

}  // namespace at::inline mini::detail::gpu
