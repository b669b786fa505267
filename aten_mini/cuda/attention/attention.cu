#include <cmath>

#include <aten_mini/cuda/attention/body.h>
#include <aten_mini/cuda/attention/tensor_cores.h>
#include <aten_mini/cuda/attention/tile_products.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/native/_attention.h>
#include <aten_mini/native/scaled_dot_product_attention.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

/// With fewer blocks than fill a large GPU, the keys are shared out too.
constexpr int64_t kEnoughBlocks = 256;
/// With fewer queries, the time is that of reading the keys.
constexpr int64_t kLeastQueriesForTensorCores = 16;

Heads heads_of(const TensorBase& tensor, const TensorBase& out) {
  Heads heads = {operand_of(tensor, compute_dtype(out.dtype())), 0, 0, {}, 0};
  if (!tensor.defined()) return heads;
  const auto size = [&](int64_t d) { return -d <= tensor.dim() ? tensor.size(d) : 1; };
  const auto stride = [&](int64_t d) {
    return size(d) > 1 ? tensor.stride(d) * tensor.element_size() : 0;
  };
  heads.row_stride = stride(-2);
  heads.column_stride = stride(-1);
  for (int64_t d = -3; d >= -tensor.dim(); --d) {
    if (out.size(d) == 1) continue;
    check(heads.depth < Heads::kMostLoops, "on CUDA, attention takes at most ", Heads::kMostLoops,
          " dimensions of batches and heads");
    heads.loops[heads.depth++] = {out.size(d), out.size(d) / size(d), stride(d)};
  }
  return heads;
}

bool lies_in_packs(const Heads& heads, int64_t width) {
  auto bits = reinterpret_cast<intptr_t>(heads.operand.data) | heads.row_stride | width * 2;
  for (int d = 0; d < heads.depth; ++d) bits |= heads.loops[d].stride;
  return heads.column_stride == 2 && bits % sizeof(Pack) == 0;
}

template <class Products>
void attend_with(AttentionPlan& plan, const TensorBase& out) {
  using T = typename Products::T;
  const int64_t rows = out.numel() / plan.values;
  plan.row_blocks = divide_up(plan.queries, Products::kRows);
  plan.value_blocks = divide_up(plan.values, Products::kValues);
  const int64_t blocks = rows / plan.queries * plan.row_blocks * plan.value_blocks;
  const int64_t tiles = std::max<int64_t>(divide_up(plan.keys, Products::kKeys), 1);
  const int64_t piece_tiles = divide_up(tiles, std::max<int64_t>(kEnoughBlocks / blocks, 1));
  plan.piece_keys = piece_tiles * Products::kKeys;
  plan.pieces = divide_up(tiles, piece_tiles);
  const Storage partial(plan.pieces > 1 ? rows * plan.pieces * (plan.values + 2) * sizeof(T) : 0,
                        out.device());
  plan.partial = static_cast<char*>(partial.data());
  launch<AttentionBody<Products>>(plan, blocks * plan.pieces * kBlockThreads, out.device().index());
  if (plan.pieces > 1) launch_each(JoinPieces<T>{plan}, out.numel(), out.device());
}

template <ScalarType Dtype>
void attend_on_tensor_cores(AttentionPlan& plan, const TensorBase& out) {
  std::max(plan.features, plan.values) <= 64
      ? attend_with<TensorCoreProducts<Dtype, 64>>(plan, out)
      : attend_with<TensorCoreProducts<Dtype, 128>>(plan, out);
}

AttentionPlan plan_for(const TensorBase& query, const TensorBase& key, const TensorBase& value,
                       const TensorBase& bias, const TensorBase& mask, const TensorBase& out) {
  AttentionPlan plan = {};
  plan.query = heads_of(query, out);
  plan.key = heads_of(key, out);
  plan.value = heads_of(value, out);
  plan.bias = heads_of(bias, out);
  plan.mask = heads_of(mask, out);
  plan.out = heads_of(out, out);
  plan.queries = out.size(-2);
  plan.keys = key.size(-2);
  plan.features = query.size(-1);
  plan.values = out.size(-1);
  return plan;
}

void attend(AttentionPlan& plan, const TensorBase& out) {
  if (out.dtype() == kDouble) return attend_with<TileProducts<double>>(plan, out);
  if (out.dtype() == kFloat || plan.queries < kLeastQueriesForTensorCores ||
      std::max(plan.features, plan.values) > 128 || !lies_in_packs(plan.query, plan.features) ||
      !lies_in_packs(plan.key, plan.features) || !lies_in_packs(plan.value, plan.values)) {
    return attend_with<TileProducts<float>>(plan, out);
  }
  out.dtype() == kHalf ? attend_on_tensor_cores<kHalf>(plan, out)
                       : attend_on_tensor_cores<kBFloat16>(plan, out);
}

}  // namespace
}  // namespace detail::gpu

void native::attention_cuda::impl(const TensorBase& query, const TensorBase& key,
                                  const TensorBase& value, const TensorBase& attn_mask,
                                  double /*dropout_p*/, bool is_causal, std::optional<double> scale,
                                  bool /*enable_gqa*/, const TensorBase& out) const {
  if (out.numel() == 0) return;
  detail::gpu::AttentionPlan plan = detail::gpu::plan_for(query, key, value, {}, attn_mask, out);
  plan.scale =
      scale.value_or(plan.features == 0 ? 1 : 1 / std::sqrt(static_cast<double>(plan.features)));
  plan.fill = -HUGE_VAL;
  plan.is_causal = is_causal;
  plan.is_safe = true;
  detail::gpu::attend(plan, out);
}

void native::spelled_attention_cuda::impl(const TensorBase& query, const TensorBase& key,
                                          const TensorBase& value, const TensorBase& bias,
                                          const TensorBase& mask, bool hides, double fill,
                                          double scale, double cap, bool is_safe,
                                          const TensorBase& out) const {
  if (out.numel() == 0) return;
  detail::gpu::AttentionPlan plan = detail::gpu::plan_for(query, key, value, bias, mask, out);
  plan.scale = scale;
  plan.cap = cap;
  plan.fill = fill;
  plan.hides = hides;
  plan.is_safe = is_safe;
  detail::gpu::attend(plan, out);
}

}  // namespace at::inline mini
