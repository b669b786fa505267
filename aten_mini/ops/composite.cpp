#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/overlap.h>

namespace at::inline mini::native {

Tensor widened(Backend backend, const Tensor& tensor) {
  return isReducedFloatingType(tensor.dtype()) ? via::to(backend, tensor, kFloat) : tensor;
}

Tensor flattened(Backend backend, const Tensor& tensor) {
  return via::reshape(backend, tensor, {tensor.numel()});
}

Tensor with_least_rank(Backend backend, const Tensor& tensor, int64_t rank) {
  if (tensor.dim() >= rank) return tensor;
  if (tensor.dim() == 0) return via::view(backend, tensor, DimVector(static_cast<size_t>(rank), 1));
  return with_least_rank(backend, via::unsqueeze(backend, tensor, tensor.dim() == 1 ? 0 : 2), rank);
}

void check_not_expanded(const Tensor& self) {
  check(!detail::is_expanded(self), "self has several indices for one element (shape ",
        self.sizes(), ", strides ", self.strides(), "); clone it before writing to it");
}

Tensor& assign(Backend backend, Tensor& self, const Tensor& result) {
  check(self.sizes() == result.sizes(), "self has shape ", self.sizes(),
        " but the result has shape ", result.sizes(),
        ", and an in-place operator cannot change it");
  check(self.dtype() == result.dtype(), "self must have the dtype of the result, ", result.dtype(),
        ", got ", self.dtype());
  return via::copy_(backend, self, result);
}

void fail_without_values() {
  fail<NotImplementedError>("the shape of the result depends on values, which a Meta tensor lacks");
}

}  // namespace at::inline mini::native
