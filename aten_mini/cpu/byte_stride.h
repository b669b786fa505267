#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::detail {

/// Zero along a dimension of one element, whose own stride may be too large to count in bytes.
inline int64_t byte_stride(const TensorBase& tensor, int64_t dim) {
  return tensor.size(dim) > 1 ? tensor.stride(dim) * tensor.element_size() : 0;
}

}  // namespace at::inline mini::detail
