#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::native {

/// `offs` says where each of the groups of a grouped product ends.
inline void check_group_ends(const TensorBase& offs, int64_t groups) {
  check(offs.dim() == 1 && offs.size(0) == groups, "offs must have an entry for each of ", groups,
        " groups, got shape ", offs.sizes());
  check(offs.dtype() == kInt, "offs must have dtype int32, got ", offs.dtype());
}

}  // namespace at::inline mini::native
