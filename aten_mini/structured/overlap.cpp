#include <aten_mini/core/geometry.h>
#include <aten_mini/structured/overlap.h>

namespace at::inline mini::detail {
namespace {

struct Span {
  uintptr_t begin;
  uintptr_t end;
};

Span span_of(const TensorBase& tensor) {
  const uintptr_t begin = reinterpret_cast<uintptr_t>(tensor.storage().data()) +
                          static_cast<uintptr_t>(tensor.storage_offset() * tensor.element_size());
  return {begin, begin + storage_bytes(tensor.sizes(), tensor.strides(), 0, tensor.dtype())};
}

bool have_same_geometry(const TensorBase& a, const TensorBase& b) {
  if (a.sizes() != b.sizes()) return false;
  for (size_t d = 0; d < a.sizes().size(); ++d) {
    if (a.sizes()[d] > 1 && a.strides()[d] != b.strides()[d]) return false;
  }
  return true;
}

}  // namespace

Overlap overlap_between(const TensorBase& a, const TensorBase& b) {
  if (a.is_same(b)) return Overlap::Exact;
  if (a.numel() == 0 || b.numel() == 0 || a.device() != b.device()) return Overlap::None;
  const bool have_places = a.storage().data() != nullptr && b.storage().data() != nullptr;
  if (!(have_places ? may_share_memory(a, b) : a.is_alias_of(b))) return Overlap::None;
  const Span first = span_of(a);
  const Span second = span_of(b);
  if (first.end <= second.begin || second.end <= first.begin) return Overlap::None;
  if (first.begin == second.begin && a.element_size() == b.element_size() &&
      have_same_geometry(a, b)) {
    return Overlap::Exact;
  }
  const bool are_dense = a.is_non_overlapping_and_dense() && b.is_non_overlapping_and_dense();
  return are_dense && a.is_alias_of(b) ? Overlap::Partial : Overlap::Possible;
}

bool is_expanded(const TensorBase& tensor) {
  if (tensor.is_non_overlapping_and_dense()) return false;
  for (size_t d = 0; d < tensor.sizes().size(); ++d) {
    if (tensor.sizes()[d] > 1 && tensor.strides()[d] == 0) return true;
  }
  return false;
}

}  // namespace at::inline mini::detail
