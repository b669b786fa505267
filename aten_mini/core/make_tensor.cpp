#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>

namespace at::inline mini {
namespace {

using detail::TensorImpl;

AT_INLINE TensorBase make_header(Storage&& storage, ScalarType dtype) {
  return TensorBase(TensorImpl::create(std::move(storage), dtype));
}

}  // namespace

[[gnu::flatten]] TensorBase wrapped_number(const Scalar& value) {
  TensorBase tensor = make_header(Storage(kMaxElementSize, kCPU), value.type());
  value.store(tensor.raw_data(), value.type());
  tensor.unsafeGetTensorImpl()->flags |= TensorImpl::kWrappedNumber;
  return tensor;
}

TensorBase tensor_from_storage(Storage storage, ScalarType dtype, IntArrayRef sizes,
                               IntArrayRef strides, int64_t storage_offset) {
  check(static_cast<bool>(storage) && dtype != ScalarType::Undefined,
        "a tensor needs a storage and a dtype");
  const size_t needed = storage_bytes(sizes, strides, storage_offset, dtype);
  check(needed <= storage.nbytes(), "a tensor of shape ", sizes, ", strides ", strides,
        " and offset ", storage_offset, " needs ", needed, " bytes, but its storage has ",
        storage.nbytes());
  check(reinterpret_cast<uintptr_t>(storage.data()) % elementSize(dtype) == 0,
        "the memory is not aligned for ", dtype);
  TensorBase tensor = make_header(std::move(storage), dtype);
  tensor.unsafeGetTensorImpl()->set_geometry(sizes, strides, storage_offset);
  return tensor;
}

namespace detail {

[[gnu::flatten]] TensorBase allocate_contiguous(IntArrayRef sizes, ScalarType dtype,
                                                Device device) {
  auto nbytes = static_cast<int64_t>(elementSize(dtype));
  bool is_usual = sizes.size() <= TensorImpl::kInlineDims;
  for (const int64_t size : sizes)
    is_usual &= size > 0 && !__builtin_mul_overflow(nbytes, size, &nbytes);
  if (!is_usual) [[unlikely]]
    return allocate_strided(sizes, contiguous_strides(sizes), dtype, device);
  TensorBase tensor = make_header(Storage(static_cast<size_t>(nbytes), device), dtype);
  tensor.unsafeGetTensorImpl()->set_small_contiguous(sizes);
  return tensor;
}

[[gnu::noinline]] TensorBase allocate_strided(IntArrayRef sizes, IntArrayRef strides,
                                              ScalarType dtype, Device device) {
  TensorBase tensor = make_header(Storage(storage_bytes(sizes, strides, 0, dtype), device), dtype);
  tensor.unsafeGetTensorImpl()->set_geometry(sizes, strides, 0);
  return tensor;
}

[[gnu::flatten]] TensorBase allocate_like(const TensorBase& model, ScalarType dtype,
                                          Device device) {
  const int64_t nbytes = checked_mul(model.numel(), static_cast<int64_t>(elementSize(dtype)));
  TensorBase tensor = make_header(Storage(static_cast<size_t>(nbytes), device), dtype);
  tensor.unsafeGetTensorImpl()->copy_geometry(*model.unsafeGetTensorImpl());
  return tensor;
}

[[gnu::flatten]] TensorBase make_view(const TensorBase& base, IntArrayRef sizes,
                                      IntArrayRef strides, int64_t storage_offset) {
  TensorBase view = make_header(Storage(base.storage()), base.dtype());
  view.unsafeGetTensorImpl()->set_geometry(sizes, strides, storage_offset);
  return view;
}

void check_can_resize(const TensorBase& tensor, IntArrayRef sizes, IntArrayRef strides) {
  tensor.storage().check_can_reserve(
      storage_bytes(sizes, strides, tensor.storage_offset(), tensor.dtype()));
}

void resize(const TensorBase& tensor, IntArrayRef sizes, IntArrayRef strides) {
  tensor.storage().reserve(storage_bytes(sizes, strides, tensor.storage_offset(), tensor.dtype()));
  tensor.unsafeGetTensorImpl()->set_geometry(sizes, strides, tensor.storage_offset());
}

}  // namespace detail
}  // namespace at::inline mini
