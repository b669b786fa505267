#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_attention.h>
#include <aten_mini/native/scaled_dot_product_attention.h>
#include <aten_mini/structured/result_strides.h>

// Note [Spelled-out attention]
// `_attention` is what a model means by a product, a softmax and a product. Heads may be grouped.
// With x = scale * (query . key), a score is x, or cap * tanh(x) unless `cap` is 0; plus `bias`;
// plus `mask`, unless that is bool. Then the score is `fill` where the mask equals `hides`. A query
// whose scores are all -inf gives zeros if it `is_safe`, and else NaN.

namespace at::inline mini::native {
namespace {

/// The sizes before the last two, where grouped heads count as the query's.
DimVector batch_of(const TensorBase& tensor, const TensorBase& query, bool enable_gqa) {
  DimVector batch(tensor.sizes().slice(0, tensor.sizes().size() - 2));
  if (enable_gqa) {
    check(tensor.size(-3) > 0 && query.size(-3) % tensor.size(-3) == 0, "the ", tensor.size(-3),
          " heads of key or value must divide the ", query.size(-3), " of query");
    batch.back() = query.size(-3);
  }
  return batch;
}

/// Whether PyTorch would run its fused kernel, whose result is laid out as the query. Heads that
/// were split off a projection can then be joined again without a copy.
bool takes_after_query(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                       const TensorBase& attn_mask, IntArrayRef shape) {
  const auto fits = [&](const TensorBase& tensor) {
    return tensor.dim() == 4 && tensor.size(0) == shape[0] && tensor.stride(3) == 1;
  };
  return query.sizes() == shape && fits(query) && fits(key) && fits(value) &&
         (!attn_mask.defined() || attn_mask.dim() == 2 || attn_mask.dim() == 4);
}

DimVector shape_of_scores(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                          bool enable_gqa) {
  check(query.dim() >= 2 && key.dim() >= 2 && value.dim() >= 2 && key.size(-1) == query.size(-1) &&
            value.size(-2) == key.size(-2),
        "query, key and value must have the shapes [..., L, E], [..., S, E] and [..., S, V], got ",
        query.sizes(), ", ", key.sizes(), " and ", value.sizes());
  check(key.dtype() == query.dtype() && value.dtype() == query.dtype(),
        "query, key and value must share one dtype, got ", query.dtype(), ", ", key.dtype(),
        " and ", value.dtype());
  check_dtype(query.dtype(), Dtypes::Floating);
  DimVector shape =
      broadcast_shapes(batch_of(query, query, false), batch_of(key, query, enable_gqa));
  shape = broadcast_shapes(shape, batch_of(value, query, enable_gqa));
  shape.append({query.size(-2), key.size(-2)});
  return shape;
}

void check_mask(const TensorBase& mask, const TensorBase& query, IntArrayRef scores,
                const char* name) {
  if (!mask.defined()) return;
  check(mask.dtype() == kBool || mask.dtype() == kFloat || mask.dtype() == query.dtype(), name,
        " must have dtype bool, float32 or that of query, got ", mask.dtype());
  check(is_expandable_to(mask.sizes(), scores), name,
        " must broadcast to the shape of the scores, ", scores, ", got shape ", mask.sizes());
}

}  // namespace

void scaled_dot_product_attention_meta::meta(const TensorBase& query, const TensorBase& key,
                                             const TensorBase& value, const TensorBase& attn_mask,
                                             double dropout_p, bool /*is_causal*/,
                                             std::optional<double> /*scale*/, bool enable_gqa) {
  DimVector shape = shape_of_scores(query, key, value, enable_gqa);
  check<NotImplementedError>(dropout_p == 0,
                             "dropout_p must be 0, as there is no training mode; got ", dropout_p);
  check_mask(attn_mask, query, shape, "attn_mask");
  shape.back() = value.size(-1);
  set_output_raw_strided(
      0, shape,
      takes_after_query(query, key, value, attn_mask, shape) ? strides_like(query) : DimVector(),
      query.options());
}

void _attention_meta::meta(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                           const TensorBase& bias, const TensorBase& mask, bool /*hides*/,
                           double /*fill*/, double /*scale*/, double /*cap*/, bool /*is_safe*/) {
  DimVector shape = shape_of_scores(query, key, value, true);
  check_mask(bias, query, shape, "bias");
  check_mask(mask, query, shape, "mask");
  shape.back() = value.size(-1);
  set_output_raw_strided(0, shape, {}, query.options());
}

}  // namespace at::inline mini::native
