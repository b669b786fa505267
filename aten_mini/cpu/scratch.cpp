#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini::detail {

TensorBase dense_as(const TensorBase& tensor, ScalarType dtype) {
  if (!tensor.defined() || (tensor.is_contiguous() && tensor.dtype() == dtype)) return tensor;
  TensorBase copy = allocate_contiguous(tensor.sizes(), dtype, kCPU);
  copy_elements(copy, tensor);
  return copy;
}

}  // namespace at::inline mini::detail
