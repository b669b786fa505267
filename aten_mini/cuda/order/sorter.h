#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::detail::gpu {

/// Writes the first elements of each line in a stable order, as many as `values` has room for, and
/// where they came from. NaN is the largest, and the zeros are equal. `dim` is not negative.
void sort_lines(const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
                const TensorBase& indices);

/// Two contiguous tensors.
struct Sorted {
  TensorBase values;
  TensorBase order;
};

/// Ascending along the last dimension.
Sorted sorted_rows(const TensorBase& rows);

}  // namespace at::inline mini::detail::gpu
