#include <cmath>

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/dim_vector.h>
#include <aten_mini/native/_grouped_mm.h>
#include <aten_mini/native/fused_functions.h>
#include <aten_mini/native/transformers_functions.h>
#include <aten_mini/ops/fused/widened.h>
#include <aten_mini/ops/product/grouped.h>

namespace at::inline mini::native {
namespace {

/// Which keys each query must not see, with dimensions for the batch and the heads.
Tensor hidden_keys(Backend backend, const Tensor& mask, std::optional<int64_t> type, int64_t batch,
                   int64_t heads, int64_t length) {
  const int64_t kind = type.value_or(-1);
  check(kind >= 0 && kind <= 2, "a mask needs a mask_type of 0, 1 or 2");
  const DimVector shape = mask.dim() != 2 ? DimVector({batch, heads, length, length})
                          : kind == 1     ? DimVector({batch, length})
                                          : DimVector({length, length});
  check(mask.sizes() == shape, "mask must have shape ", shape, ", got ", mask.sizes());
  Tensor hidden = via::to(backend, mask, kBool);
  if (mask.dim() != 2) return hidden;
  return via::reshape(backend, hidden, {kind == 1 ? batch : 1, 1, kind == 1 ? 1 : length, length});
}

}  // namespace

void _grouped_mm_meta::meta(const TensorBase& self, const TensorBase& mat2, const TensorBase& offs,
                            const TensorBase& bias, std::optional<ScalarType> out_dtype) {
  check((self.dim() == 2 || self.dim() == 3) && (mat2.dim() == 2 || mat2.dim() == 3),
        "self and mat2 must have 2 or 3 dimensions, got shapes ", self.sizes(), " and ",
        mat2.sizes());
  check(self.is_floating_point() && self.dtype() == mat2.dtype(),
        "self and mat2 must have one floating dtype, got ", self.dtype(), " and ", mat2.dtype());
  check(out_dtype.value_or(self.dtype()) == self.dtype(), "out_dtype must be that of self, ",
        self.dtype());
  check(!bias.defined(), "bias is not supported");
  check(self.size(-1) == mat2.size(-2), "shapes ", self.sizes(), " and ", mat2.sizes(),
        " cannot be multiplied");
  const bool are_stacks = self.dim() == 3 && mat2.dim() == 3;
  check(offs.defined() != are_stacks, "offs must be given if, and only if, an operand is a matrix");
  DimVector shape = {self.size(-2), mat2.size(-1)};
  if (are_stacks) {
    check(self.size(0) == mat2.size(0), "self and mat2 must have as many groups, got shapes ",
          self.sizes(), " and ", mat2.sizes());
    shape = {self.size(0), shape[0], shape[1]};
  } else if (self.dim() == mat2.dim()) {
    check_group_ends(offs, offs.numel());
    shape = {offs.numel(), shape[0], shape[1]};
  } else {
    check_group_ends(offs, (self.dim() == 3 ? self : mat2).size(0));
  }
  set_output_contiguous(0, shape, self.options());
}

Tensor transformers_grouped_mm_fallback(Backend backend, const Tensor& input, const Tensor& weight,
                                        const Tensor& offs) {
  check(input.dim() == 2 && weight.dim() == 3,
        "input must be a matrix and weight a stack of them, got shapes ", input.sizes(), " and ",
        weight.sizes());
  return via::_grouped_mm(backend, input, weight, via::to(backend, offs, kInt));
}

std::tuple<Tensor, Tensor> _native_multi_head_attention(
    Backend backend, const Tensor& query, const Tensor& key, const Tensor& value, int64_t embed_dim,
    int64_t num_head, const Tensor& qkv_weight, const Tensor& qkv_bias, const Tensor& proj_weight,
    const Tensor& proj_bias, const std::optional<Tensor>& mask, bool need_weights,
    bool average_attn_weights, std::optional<int64_t> mask_type) {
  check(query.dim() == 3 && query.size(2) == embed_dim, "query must have shape (batch, length, ",
        embed_dim, "), got ", query.sizes());
  check(key.sizes() == query.sizes() && value.sizes() == query.sizes(),
        "query, key and value must have one shape, got ", query.sizes(), ", ", key.sizes(), " and ",
        value.sizes());
  check(num_head > 0 && embed_dim % num_head == 0, "num_head must divide ", embed_dim, ", got ",
        num_head);
  check(qkv_weight.dim() == 2 && qkv_weight.size(0) / 3 == embed_dim && qkv_bias.dim() == 1 &&
            qkv_bias.size(0) == qkv_weight.size(0) && qkv_weight.size(0) % 3 == 0,
        "qkv_weight and qkv_bias must have three rows for each feature, got shapes ",
        qkv_weight.sizes(), " and ", qkv_bias.sizes());
  const int64_t batch = query.size(0);
  const int64_t length = query.size(1);
  const int64_t width = embed_dim / num_head;
  const Widened wide(backend, query);
  const Tensor weight = wide(qkv_weight);
  const Tensor bias = wide(qkv_bias);
  const auto heads_of = [&](const Tensor& input, int64_t part) {
    const Tensor projected = via::linear(
        backend, wide(input), via::narrow(backend, weight, 0, part * embed_dim, embed_dim),
        via::narrow(backend, bias, 0, part * embed_dim, embed_dim));
    return via::transpose(backend,
                          via::reshape(backend, projected, {batch, length, num_head, width}), 1, 2);
  };
  const Tensor q = heads_of(query, 0);
  const Tensor k = heads_of(key, 1);
  const Tensor v = heads_of(value, 2);
  const Tensor hidden = mask && mask->defined()
                            ? hidden_keys(backend, *mask, mask_type, batch, num_head, length)
                            : Tensor();
  Tensor context;
  Tensor weights;
  if (need_weights) {
    Tensor scores = via::matmul(backend, via::mul(backend, q, 1 / std::sqrt(width)),
                                via::transpose(backend, k, 2, 3));
    if (hidden.defined()) scores = via::masked_fill(backend, scores, hidden, -HUGE_VAL);
    weights = via::softmax(backend, scores, 3);
    context = via::matmul(backend, weights, v);
    if (average_attn_weights) weights = via::mean(backend, weights, IntArrayRef(int64_t{1}));
  } else if (hidden.defined()) {
    context =
        via::scaled_dot_product_attention(backend, q, k, v, via::logical_not(backend, hidden));
    // As above, a query that sees no key has no weights.
    context = via::masked_fill(backend, context, via::all(backend, hidden, 3, true), NAN);
  } else {
    context = via::scaled_dot_product_attention(backend, q, k, v);
  }
  context = via::reshape(backend, via::transpose(backend, context, 1, 2), query.sizes());
  return {wide.rounded(via::linear(backend, context, wide(proj_weight), wide(proj_bias))),
          wide.rounded(weights)};
}

Tensor _transformer_encoder_layer_fwd(Backend backend, const Tensor& src, int64_t embed_dim,
                                      int64_t num_heads, const Tensor& qkv_weight,
                                      const Tensor& qkv_bias, const Tensor& proj_weight,
                                      const Tensor& proj_bias, bool use_gelu, bool norm_first,
                                      double eps, const Tensor& norm_weight_1,
                                      const Tensor& norm_bias_1, const Tensor& norm_weight_2,
                                      const Tensor& norm_bias_2, const Tensor& ffn_weight_1,
                                      const Tensor& ffn_bias_1, const Tensor& ffn_weight_2,
                                      const Tensor& ffn_bias_2, const std::optional<Tensor>& mask,
                                      std::optional<int64_t> mask_type) {
  const Widened wide(backend, src);
  const auto with_residual = [&](const Tensor& x, const Tensor& weight, const Tensor& bias,
                                 auto block) {
    const auto normalized = [&](const Tensor& y) {
      return via::layer_norm(backend, y, embed_dim, wide(weight), wide(bias), eps);
    };
    const Tensor sum = via::add(backend, block(norm_first ? normalized(x) : x), x);
    return norm_first ? sum : normalized(sum);
  };
  const Tensor attended =
      with_residual(wide(src), norm_weight_1, norm_bias_1, [&](const Tensor& x) {
        return std::get<0>(via::_native_multi_head_attention(
            backend, x, x, x, embed_dim, num_heads, wide(qkv_weight), wide(qkv_bias),
            wide(proj_weight), wide(proj_bias), mask, false, true, mask_type));
      });
  const Tensor result = with_residual(attended, norm_weight_2, norm_bias_2, [&](const Tensor& x) {
    const Tensor inner = via::linear(backend, x, wide(ffn_weight_1), wide(ffn_bias_1));
    return via::linear(backend, use_gelu ? via::gelu(backend, inner) : via::relu(backend, inner),
                       wide(ffn_weight_2), wide(ffn_bias_2));
  });
  return wide.rounded(result);
}

Tensor _weight_norm(Backend backend, const Tensor& v, const Tensor& g, int64_t dim) {
  return std::get<0>(via::_weight_norm_interface(backend, v, g, dim));
}

/// A `dim` of -1 stands for none, so that the norm is that of all of `v`.
std::tuple<Tensor, Tensor> _weight_norm_interface(Backend backend, const Tensor& v, const Tensor& g,
                                                  int64_t dim) {
  check_dtype(g.dtype(), Dtypes::All);
  const int64_t kept = dim == -1 ? -1 : wrap_dim(dim, v.dim());
  DimVector others;
  for (int64_t d = 0; d < v.dim(); ++d) {
    if (d != kept) others.push_back(d);
  }
  const Widened widened(backend, v);
  const Tensor wide = widened(v);
  const Tensor norms = others.empty()
                           ? via::abs(backend, wide)
                           : via::linalg_vector_norm(backend, wide, 2, IntArrayRef(others),
                                                     /*keepdim=*/kept >= 0);
  return {widened.rounded(via::mul(backend, wide, via::div(backend, g, norms))), norms};
}

}  // namespace at::inline mini::native
