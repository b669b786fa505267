#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/native/reduce_functions.h>

namespace at::inline mini::native {

std::tuple<Tensor, Tensor> var_mean(Backend backend, const Tensor& self, OptionalIntArrayRef dim,
                                    const std::optional<Scalar>& correction, bool keepdim) {
  return {via::var(backend, self, dim, correction, keepdim),
          via::mean(backend, self, dim, keepdim)};
}

Tensor diff(Backend backend, const Tensor& self, int64_t n, int64_t dim,
            const std::optional<Tensor>& prepend, const std::optional<Tensor>& append) {
  check(self.dim() > 0, "self must have at least one dimension");
  check(n >= 0, "n cannot be negative, got ", n);
  dim = wrap_dim(dim, self.dim());
  detail::PooledVector<Tensor> parts = {self};
  if (prepend && prepend->defined()) parts.insert(parts.begin(), *prepend);
  if (append && append->defined()) parts.push_back(*append);
  Tensor result = parts.size() > 1 ? via::cat(backend, parts, dim) : self;
  if (n == 0) return via::clone(backend, self, MemoryFormat::Contiguous);
  if (result.size(dim) == 0) return via::clone(backend, result);
  n = std::min(n, result.size(dim));
  if (n > 2 && (result.numel() == 0 || backend.key() == DispatchKey::Meta)) {
    // Without values, a step only shortens the result, and there may be 2^60 of them.
    result = via::slice(backend, result, dim, n - 2);
    n = 2;
  }
  for (; n > 0; --n) {
    const Tensor later = via::slice(backend, result, dim, 1);
    const Tensor earlier = via::slice(backend, result, dim, 0, -1);
    result = result.dtype() == kBool ? via::logical_xor(backend, later, earlier)
                                     : via::sub(backend, later, earlier);
  }
  return result;
}

}  // namespace at::inline mini::native
