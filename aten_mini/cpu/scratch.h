#pragma once

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_memory.h>
#include <aten_mini/core/scratch_space.h>
#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cpu/copy/copy.h>

// The memory that impls need while they run. They get all of it here, so that the static
// runtime can serve it from its arena. See Note [Scratch space].

namespace at::inline mini::detail {

/// Uninitialised Ts, with room for one more vector after them.
template <class T>
class Scratch {
 public:
  explicit Scratch(int64_t count)
      : block_(static_cast<size_t>(checked_add(checked_mul(count, sizeof(T)), kHostAlignment))) {}

  T* data() const { return static_cast<T*>(block_.data()); }
  T& operator[](int64_t i) const { return data()[i]; }

 private:
  ScratchBlock block_;
};

/// An uninitialised tensor, contiguous unless it is given dense `strides`. Like a ScratchBlock, it
/// must be gone before the impl returns.
AT_API TensorBase scratch_tensor(IntArrayRef sizes, ScalarType dtype, IntArrayRef strides = {});

/// `tensor` if it is undefined, or contiguous and of `dtype`; else such a copy.
AT_API TensorBase dense_as(const TensorBase& tensor, ScalarType dtype);

/// For an output: itself if it is contiguous and of `dtype`, else such a tensor to stand in for it.
inline TensorBase scratch_unless(const TensorBase& out, ScalarType dtype) {
  return out.is_contiguous() && out.dtype() == dtype ? out : scratch_tensor(out.sizes(), dtype);
}

/// Hands the result over from what `scratch_unless` gave.
inline void copy_unless_same(const TensorBase& out, const TensorBase& result) {
  if (!out.is_same(result)) cpu::copy(out, result);
}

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

/// The same for any dtype, with int64 for those that are not floating.
template <class F>
void visit_wide(ScalarType dtype, F visitor) {
  isFloatingType(dtype) ? visit_real(dtype, visitor) : visitor.template operator()<int64_t>();
}

}  // namespace at::inline mini::detail
