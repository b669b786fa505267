#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/cat.h>

namespace at::inline mini::native {

void cat_cuda::impl(TensorBaseList tensors, int64_t dim, const TensorBase& out) const {
  int64_t offset = 0;
  for (const TensorBase& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    detail::copy_elements(detail::gpu::view_of(out, tensor.sizes(), out.strides(), offset), tensor);
    offset += tensor.size(dim) * out.stride(dim);
  }
}

}  // namespace at::inline mini::native
