#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::detail {

enum class Overlap : uint8_t {
  None,
  /// Each element of one is the element of the other at the same index.
  Exact,
  /// Two dense tensors of one storage share some bytes, or all under other strides.
  Partial,
  /// Their spans of memory meet; whether their elements do is not worked out.
  Possible,
};

/// Whether two tensors could share memory at all. It takes no look at their geometry.
inline bool may_share_memory(const TensorBase& a, const TensorBase& b) {
  return a.is_alias_of(b) || a.storage().is_borrowed() || b.storage().is_borrowed();
}

/// A storage that has no address, as on Meta, shares memory with no other.
AT_API Overlap overlap_between(const TensorBase& a, const TensorBase& b);

/// Whether several indices name one element, as they do in an expanded tensor.
AT_API bool is_expanded(const TensorBase& tensor);

}  // namespace at::inline mini::detail
