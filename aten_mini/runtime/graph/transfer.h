#pragma once

#include <aten_mini/Tensor.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/copy/copy.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini::runtime::detail {

/// Copies elements, between any devices.
inline void transfer(const TensorBase& to, const TensorBase& from) {
  to.is_cpu() && from.is_cpu() ? cpu::copy(to, from) : at::detail::copy_elements(to, from);
}

/// A contiguous copy.
inline Tensor copy_on(Device device, const Tensor& tensor) {
  Tensor copy(at::detail::allocate_contiguous(tensor.sizes(), tensor.dtype(), device));
  transfer(copy, tensor);
  return copy;
}

/// All the bytes of a storage.
inline TensorBase bytes_of(const Storage& storage) {
  return tensor_from_storage(storage, kByte, {static_cast<int64_t>(storage.nbytes())}, {1});
}

/// Of a tensor with one element. It waits for the tensor's device.
inline bool is_nonzero(const Tensor& tensor) {
  const Tensor here = tensor.is_cpu() ? tensor : copy_on(kCPU, tensor);
  return Scalar::load(here.raw_data(), here.dtype()).toBool();
}

}  // namespace at::inline mini::runtime::detail
