#pragma once

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_memory.h>
#include <aten_mini/core/tensor_base.h>

// The memory that impls need while they run. They get all of it here.

namespace at::inline mini::detail {

/// Uninitialised Ts, with room for one more vector after them.
template <class T>
class Scratch {
 public:
  explicit Scratch(int64_t count)
      : nbytes_(static_cast<size_t>(checked_add(checked_mul(count, sizeof(T)), kHostAlignment))),
        data_(static_cast<T*>(allocate_host(nbytes_))) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { free_host(data_, nbytes_); }

  T* data() const { return data_; }
  T& operator[](int64_t i) const { return data_[i]; }

 private:
  size_t nbytes_;
  T* data_;
};

/// `tensor` if it is undefined, or contiguous and of `dtype`; else such a copy.
TensorBase dense_as(const TensorBase& tensor, ScalarType dtype);

/// The elements of a tensor from `dense_as`, or null.
template <class T>
T* elements_of(const TensorBase& tensor) {
  return tensor.defined() ? reinterpret_cast<T*>(tensor.raw_data()) : nullptr;
}

/// Calls `visitor<T>()` with float or double, whichever a floating `dtype` computes in.
template <class F>
void visit_real(ScalarType dtype, F visitor) {
  dtype == kDouble ? visitor.template operator()<double>() : visitor.template operator()<float>();
}

}  // namespace at::inline mini::detail
