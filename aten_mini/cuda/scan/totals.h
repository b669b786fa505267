#pragma once

#include <aten_mini/core/tensor_base.h>

// What other operators build on.

namespace at::inline mini::detail::gpu {

/// The running sums of the integers or bools of a contiguous tensor, as a vector of int64.
TensorBase running_sums(const TensorBase& dense);

/// The first largest or smallest element along `dims`, where NaN beats every number. Either result
/// may be undefined.
void find_extremes(bool largest, const TensorBase& self, uint64_t dims, const TensorBase& values,
                   const TensorBase& indices);

}  // namespace at::inline mini::detail::gpu
