#include <aten_mini/native/_embedding_bag.h>
#include <aten_mini/native/_embedding_bag_forward_only.h>
#include <aten_mini/ops/index/index.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// Beside the bags, the results serve gradients. Their shapes are PyTorch's, since files record
/// them.
void declare_bags(MetaBase& op, const TensorBase& weight, const TensorBase& indices,
                  const TensorBase& offsets, int64_t mode, const TensorBase& factors,
                  bool include_last_offset, int64_t padding_idx, bool is_forward_only) {
  check(weight.dim() == 2, "weight must have 2 dimensions, got shape ", weight.sizes());
  check(weight.is_floating_point(), "weight must be floating, got ", weight.dtype());
  check((indices.dim() == 1 || indices.dim() == 2) && offsets.dim() == 1,
        "indices must have 1 or 2 dimensions and offsets 1, got shapes ", indices.sizes(), " and ",
        offsets.sizes());
  const ScalarType dtype = promote_types(indices.dtype(), offsets.dtype());
  check(dtype == kLong || dtype == kInt, "indices and offsets must be int64 or int32, got ",
        indices.dtype(), " and ", offsets.dtype());
  check(mode >= kBagSum && mode <= kBagMax, "mode must be 0 (sum), 1 (mean) or 2 (max), got ",
        mode);
  check(!include_last_offset || offsets.numel() > 0,
        "with include_last_offset, offsets cannot be empty");
  if (factors.defined()) {
    check(mode == kBagSum, "only a sum takes per_sample_weights");
    check(factors.dtype() == weight.dtype() && factors.dim() == 1 &&
              factors.numel() == indices.numel(),
          "per_sample_weights must be a ", weight.dtype(), " for each of the ", indices.numel(),
          " indices, got ", factors.dtype(), " of shape ", factors.sizes());
  }
  const int64_t bags = offsets.numel() - (include_last_offset ? 1 : 0);
  const bool is_plain_sum = mode == kBagSum && weight.dtype() != kDouble && weight.stride(1) == 1 &&
                            padding_idx < 0 && (!factors.defined() || factors.stride(0) == 1);
  const int64_t sizes = is_forward_only && mode == kBagSum ? offsets.numel() : bags;
  const TensorOptions integers = weight.options().dtype(dtype);
  op.set_output_contiguous(0, {bags, weight.size(1)}, weight.options());
  op.set_output_contiguous(1, is_plain_sum ? 0 : indices.numel(), integers);
  op.set_output_contiguous(2, sizes, integers);
  op.set_output_contiguous(3, mode == kBagMax ? DimVector{bags, weight.size(1)} : DimVector{sizes},
                           integers);
}

}  // namespace

void _embedding_bag_meta::meta(const TensorBase& weight, const TensorBase& indices,
                               const TensorBase& offsets, bool /*scale_grad_by_freq*/, int64_t mode,
                               bool /*sparse*/, const TensorBase& per_sample_weights,
                               bool include_last_offset, int64_t padding_idx) {
  declare_bags(*this, weight, indices, offsets, mode, per_sample_weights, include_last_offset,
               padding_idx, false);
}

void _embedding_bag_forward_only_meta::meta(const TensorBase& weight, const TensorBase& indices,
                                            const TensorBase& offsets, bool /*scale_grad_by_freq*/,
                                            int64_t mode, bool /*sparse*/,
                                            const TensorBase& per_sample_weights,
                                            bool include_last_offset, int64_t padding_idx) {
  declare_bags(*this, weight, indices, offsets, mode, per_sample_weights, include_last_offset,
               padding_idx, true);
}

}  // namespace at::inline mini::native
