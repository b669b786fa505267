#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/native/matmul_functions.h>
#include <aten_mini/ops/derived_forms.h>

namespace at::inline mini::native {
namespace {

IntArrayRef all_but_last(const Tensor& tensor, size_t count) {
  return tensor.sizes().slice(0, tensor.sizes().size() - count);
}

/// All dimensions but the last as the rows of one matrix.
Tensor as_rows(Backend backend, const Tensor& tensor) {
  return via::reshape(backend, tensor, {checked_numel(all_but_last(tensor, 1)), tensor.size(-1)});
}

/// Gives the rows of `product` the dimensions that `as_rows` took from `model`.
Tensor with_rows_of(Backend backend, const Tensor& product, const Tensor& model) {
  DimVector shape(all_but_last(model, 1));
  shape.push_back(product.size(1));
  return via::view(backend, product, shape);
}

/// The matrices of `tensor`, broadcast to `batch`, along one dimension.
Tensor as_batch(Backend backend, const Tensor& tensor, IntArrayRef batch) {
  DimVector shape(batch);
  shape.append({tensor.size(-2), tensor.size(-1)});
  return via::reshape(backend, via::expand(backend, tensor, shape),
                      {checked_numel(batch), tensor.size(-2), tensor.size(-1)});
}

}  // namespace

Tensor matmul(Backend backend, const Tensor& self, const Tensor& other) {
  if (self.dim() == 2 && other.dim() == 2) return via::mm(backend, self, other);
  check(self.dim() > 0 && other.dim() > 0 && self.size(-1) == other.size(other.dim() == 1 ? 0 : -2),
        "the shapes ", self.sizes(), " and ", other.sizes(), " cannot be multiplied");
  if (other.dim() == 1) {
    return via::squeeze(backend, matmul(backend, self, via::unsqueeze(backend, other, 1)), -1);
  }
  if (other.dim() == 2)
    return with_rows_of(backend, via::mm(backend, as_rows(backend, self), other), self);
  if (self.dim() == 1) {
    return via::squeeze(backend, matmul(backend, via::unsqueeze(backend, self, 0), other), -2);
  }
  DimVector shape = broadcast_shapes(all_but_last(self, 2), all_but_last(other, 2));
  const Tensor products =
      via::bmm(backend, as_batch(backend, self, shape), as_batch(backend, other, shape));
  shape.append({self.size(-2), other.size(-1)});
  return via::view(backend, products, shape);
}

Tensor& matmul_out(Backend backend, const Tensor& self, const Tensor& other, Tensor& out) {
  if (self.dim() == 2 && other.dim() == 2) return via::mm_out(backend, out, self, other);
  return detail::copy_into("matmul", backend, matmul(backend, self, other), out);
}

Tensor linear(Backend backend, const Tensor& input, const Tensor& weight,
              const std::optional<Tensor>& bias) {
  check(input.dim() > 0 && (weight.dim() == 1 || weight.dim() == 2) &&
            input.size(-1) == weight.size(-1),
        "input and weight must have the shapes [..., in] and [out, in], got ", input.sizes(),
        " and ", weight.sizes());
  const Tensor transposed = via::t(backend, weight);
  if (!bias || !bias->defined()) return matmul(backend, input, transposed);
  if (weight.dim() == 2 && bias->dim() <= 1) {
    return with_rows_of(backend, via::addmm(backend, *bias, as_rows(backend, input), transposed),
                        input);
  }
  Tensor result = matmul(backend, input, transposed);
  return via::add_(backend, result, *bias);
}

}  // namespace at::inline mini::native
