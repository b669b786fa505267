#include <memory>

#include <aten_mini/Operators.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/ops/from_memory.h>

namespace at::inline mini {

Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides,
                 std::function<void(void*)> deleter, TensorOptions options) try {
  // Whatever fails from here on, the memory is given back once.
  std::unique_ptr<void, std::function<void(void*)>> owner(deleter ? data : nullptr,
                                                          std::move(deleter));
  using Owner = decltype(owner);
  const size_t nbytes = storage_bytes(sizes, strides, 0, options.dtype());
  check(data != nullptr || nbytes == 0, "data is null");
  const auto release = [](void* context) { delete static_cast<Owner*>(context); };
  Storage storage =
      Storage::borrow(data, nbytes, options.device(), release, new Owner(std::move(owner)));
  return Tensor(tensor_from_storage(std::move(storage), options.dtype(), sizes, strides));
} catch (...) {
  detail::rethrow_from("from_blob");
}

Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, TensorOptions options) {
  return from_blob(data, sizes, strides, nullptr, options);
}

Tensor from_blob(void* data, IntArrayRef sizes, std::function<void(void*)> deleter,
                 TensorOptions options) {
  return from_blob(data, sizes, contiguous_strides(sizes), std::move(deleter), options);
}

Tensor from_blob(void* data, IntArrayRef sizes, TensorOptions options) {
  return from_blob(data, sizes, contiguous_strides(sizes), nullptr, options);
}

Tensor detail::copy_values(const void* values, size_t count, ScalarType dtype,
                           TensorOptions options) {
  const Tensor source = from_blob(const_cast<void*>(values), static_cast<int64_t>(count), dtype);
  // A selective build sees this spelling of the call, and would not see a method's.
  return ops::to_dtype_layout.call(source, options.dtype_opt(), options.layout_opt(),
                                   options.device_opt(), options.pinned_memory_opt(),
                                   /*non_blocking=*/false,
                                   /*copy=*/true, std::nullopt);
}

}  // namespace at::inline mini
