// The methods of Tensor that are written by hand, `manual_cpp_binding` among them.

#include <aten_mini/Functions.h>
#include <aten_mini/Operators.h>

namespace at::inline mini {

Tensor Tensor::contiguous(MemoryFormat memory_format) const {
  if (defined() && is_contiguous(memory_format)) return *this;
  return ops::contiguous.call(DispatchKeySet(*this), *this, memory_format);
}

Scalar Tensor::item() const try {
  check(numel() == 1, "the tensor must have one element, got shape ", sizes());
  return _local_scalar_dense(*this);
} catch (...) {
  detail::rethrow_from("item");
}

}  // namespace at::inline mini
