#include <aten_mini/cuda/temporaries.h>

namespace at::inline mini::detail::gpu {

TensorBase dense_as(const TensorBase& tensor, ScalarType dtype) {
  if (!tensor.defined() || (tensor.dtype() == dtype && tensor.is_contiguous())) return tensor;
  TensorBase copy = allocate_contiguous(tensor.sizes(), dtype, tensor.device());
  copy_elements(copy, tensor);
  return copy;
}

std::optional<int64_t> stride_from(const TensorBase& tensor, int64_t first) {
  int64_t stride = 1;
  int64_t size = 1;
  for (int64_t d = tensor.dim() - 1; d >= first && tensor.numel() > 0; --d) {
    if (tensor.sizes()[d] == 1) continue;
    if (size == 1) stride = tensor.strides()[d];
    if (tensor.strides()[d] != stride * size) return std::nullopt;
    size *= tensor.sizes()[d];
  }
  return stride;
}

}  // namespace at::inline mini::detail::gpu
