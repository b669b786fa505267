#include "foreign_memory.h"

#include <algorithm>
#include <cstring>

#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>

namespace at::inline mini::python {
namespace {

int64_t item_size(const ForeignArray& array) {
  return static_cast<int64_t>(elementSize(array.dtype));
}

bool is_representable(int64_t byte_stride, const ForeignArray& array) {
  return byte_stride >= 0 && byte_stride % item_size(array) == 0;
}

/// Copies the elements from dimension `dim` on, and returns the end of what it wrote.
char* gather_from(const ForeignArray& array, size_t dim, const char* from, char* to) {
  if (dim == array.sizes.size()) {
    array.read_element(from, to);
    return to + item_size(array);
  }
  for (int64_t i = 0; i < array.sizes[dim]; ++i) {
    to = gather_from(array, dim + 1, from + i * array.byte_strides[dim], to);
  }
  return to;
}

}  // namespace

void ForeignOwner::release(void* owner) {
  static constinit thread_local ForeignOwner* waiting = nullptr;
  static constinit thread_local bool is_releasing = false;
  if (owner == nullptr) return;
  auto* released = static_cast<ForeignOwner*>(owner);
  released->next_to_release_ = std::exchange(waiting, released);
  if (std::exchange(is_releasing, true)) return;
  while (waiting != nullptr) delete std::exchange(waiting, waiting->next_to_release_);
  is_releasing = false;
}

void ForeignArray::set_strides(IntArrayRef strides) {
  byte_strides.assign(strides);
  for (int64_t& stride : byte_strides) {
    check<ValueError>(!__builtin_mul_overflow(stride, item_size(*this), &stride),
                      "the array's strides overflow: ", strides);
  }
}

std::string ForeignArray::obstacle() const {
  if (is_byte_swapped) return "its byte order is not this machine's";
  if (checked_numel(sizes) == 0) return "";
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    const int64_t stride = byte_strides[dim];
    if (sizes[dim] == 1 || is_representable(stride, *this)) continue;
    if (stride < 0) return str("dimension ", dim, " has a negative stride");
    return str("the stride of dimension ", dim, ", ", stride,
               " bytes, is no multiple of the item size, ", item_size(*this));
  }
  if (data == nullptr) return "its address is null";
  if (reinterpret_cast<uintptr_t>(data) % elementSize(dtype) != 0) {
    return str("its address is not aligned to ", item_size(*this), " bytes");
  }
  return "";
}

Tensor ForeignArray::share(std::unique_ptr<ForeignOwner> owner) const {
  DimVector strides;
  for (const int64_t stride : byte_strides) {
    // Without an obstacle, any other stride is one that is never taken.
    strides.push_back(is_representable(stride, *this) ? stride / item_size(*this) : 1);
  }
  const size_t nbytes = storage_bytes(sizes, strides, 0, dtype);
  Storage storage =
      Storage::borrow(data, nbytes, place, ForeignOwner::release, owner.release(), is_read_only);
  return Tensor(tensor_from_storage(std::move(storage), dtype, sizes, strides));
}

Tensor ForeignArray::copy(ScalarType new_dtype, Device device) const {
  if (obstacle().empty()) {
    return share(nullptr).to(device, new_dtype, /*non_blocking=*/false, /*copy=*/true);
  }
  Tensor result(at::detail::allocate_contiguous(sizes, dtype, kCPU));
  if (result.numel() > 0) gather_from(*this, 0, data, result.raw_data());
  return result.to(device, new_dtype);
}

void ForeignArray::read_element(const char* element, void* to) const {
  if (is_byte_swapped) {
    const auto part = static_cast<int64_t>(elementSize(toRealValueType(dtype)));
    for (int64_t i = 0; i < item_size(*this); i += part) {
      std::reverse_copy(element + i, element + i + part, static_cast<char*>(to) + i);
    }
  } else {
    std::memcpy(to, element, elementSize(dtype));
  }
}

}  // namespace at::inline mini::python
