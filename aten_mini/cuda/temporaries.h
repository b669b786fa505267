#pragma once

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/structured/output_policy.h>

// For impls. All is allocated on one stream, so a tensor may go as soon as its reader is queued.

namespace at::inline mini::detail::gpu {

/// `tensor` itself if it is contiguous and has this dtype, or is undefined; else such a copy.
TensorBase dense_as(const TensorBase& tensor, ScalarType dtype);

/// A view from `offset` elements further on. That of an undefined tensor is undefined.
inline TensorBase view_of(const TensorBase& tensor, IntArrayRef sizes, IntArrayRef strides,
                          int64_t offset = 0) {
  if (!tensor.defined()) return {};
  return make_view(tensor, sizes, strides, tensor.storage_offset() + offset);
}

/// Calls a template lambda with float, double or int64_t, whichever holds the dtype's values.
template <class Visitor>
void visit_wide(ScalarType dtype, const Visitor& visitor) {
  if (dtype == kDouble) return visitor.template operator()<double>();
  if (isFloatingType(dtype)) return visitor.template operator()<float>();
  visitor.template operator()<int64_t>();
}

/// The stride with which the dimensions from `first` on can be walked as one, if there is one.
std::optional<int64_t> stride_from(const TensorBase& tensor, int64_t first);

}  // namespace at::inline mini::detail::gpu
