#include <cmath>
#include <limits>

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

/// The first vector of an outer product, as a column.
Tensor as_column(Backend backend, const Tensor& self, const Tensor& vec2) {
  check(self.dim() == 1 && vec2.dim() == 1, "self and vec2 must have 1 dimension, got shapes ",
        self.sizes(), " and ", vec2.sizes());
  return via::unsqueeze(backend, self, 1);
}

/// Of each query's attention scores; 0 for one that may attend to no key.
Tensor logsumexp_of_scores(Backend backend, const Tensor& query, const Tensor& key, bool is_causal,
                           const std::optional<Tensor>& attn_mask, std::optional<double> scale) {
  constexpr double kMasked = -std::numeric_limits<double>::infinity();
  const ScalarType dtype = query.dtype() == kDouble ? kDouble : kFloat;
  const Tensor keys =
      via::repeat_interleave(backend, via::to(backend, key, dtype), query.size(1) / key.size(1), 1);
  Tensor scores =
      matmul(backend, via::to(backend, query, dtype), via::transpose(backend, keys, 2, 3));
  via::mul_(backend, scores, scale.value_or(1 / std::sqrt(static_cast<double>(query.size(3)))));
  if (attn_mask && attn_mask->defined()) via::add_(backend, scores, *attn_mask);
  if (is_causal) {
    Tensor is_later = via::new_full(backend, scores, scores.sizes().slice(2), true, kBool);
    via::masked_fill_(backend, scores, via::triu_(backend, is_later, 1), kMasked);
  }
  const Tensor result = via::logsumexp(backend, scores, 3);
  return via::masked_fill(backend, result, via::eq(backend, result, kMasked), 0);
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

Tensor outer(Backend backend, const Tensor& self, const Tensor& vec2) {
  return via::mul(backend, as_column(backend, self, vec2), vec2);
}

Tensor& outer_out(Backend backend, const Tensor& self, const Tensor& vec2, Tensor& out) {
  return via::mul_out(backend, out, as_column(backend, self, vec2), vec2);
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

/// The second result serves gradients, so a plan drops its steps as dead ones.
std::tuple<Tensor, Tensor> _scaled_dot_product_flash_attention_for_cpu(
    Backend backend, const Tensor& query, const Tensor& key, const Tensor& value, double dropout_p,
    bool is_causal, const std::optional<Tensor>& attn_mask, std::optional<double> scale) {
  check(query.dim() == 4 && key.dim() == 4 && value.dim() == 4,
        "query, key and value must have 4 dimensions, got shapes ", query.sizes(), ", ",
        key.sizes(), " and ", value.sizes());
  check(!attn_mask || !attn_mask->defined() || attn_mask->is_floating_point(),
        "attn_mask must be floating point");
  const Tensor output = via::scaled_dot_product_attention(
      backend, query, key, value, attn_mask, dropout_p, is_causal, scale, /*enable_gqa=*/true);
  return {output, logsumexp_of_scores(backend, query, key, is_causal, attn_mask, scale)};
}

}  // namespace at::inline mini::native
