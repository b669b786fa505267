#pragma once

#include <functional>

#include <aten_mini/Tensor.h>

// Tensors from the caller's own memory.

namespace at::inline mini {

/// A tensor over `data`, without a copy. `deleter(data)` runs when the last view of it goes; if
/// there is none, the caller keeps the memory alive for that long.
AT_API Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides,
                        std::function<void(void*)> deleter, TensorOptions options = {});
AT_API Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides,
                        TensorOptions options = {});
AT_API Tensor from_blob(void* data, IntArrayRef sizes, std::function<void(void*)> deleter,
                        TensorOptions options = {});
AT_API Tensor from_blob(void* data, IntArrayRef sizes, TensorOptions options = {});

namespace detail {
AT_API Tensor copy_values(const void* values, size_t count, ScalarType dtype,
                          TensorOptions options);
}

/// A one-dimensional copy of `values`, by default of their own dtype.
template <class T>
  requires(dtype_of<T> != ScalarType::Undefined)
Tensor tensor(ArrayRef<T> values, TensorOptions options = {}) {
  return detail::copy_values(values.data(), values.size(), dtype_of<T>, options);
}
template <class T>
Tensor tensor(std::initializer_list<T> values, TensorOptions options = {}) {
  return tensor(ArrayRef<T>(values), options);
}
template <class T>
Tensor tensor(const std::vector<T>& values, TensorOptions options = {}) {
  return tensor(ArrayRef<T>(values), options);
}

}  // namespace at::inline mini
