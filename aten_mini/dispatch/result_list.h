#pragma once

#include <vector>

#include <aten_mini/Tensor.h>

// The static runtime repeats calls such as `split` for each new shape, and must not allocate.

namespace at::inline mini::detail {

/// An empty list with room for `count` results. An absurd count fails at once.
std::vector<Tensor> result_list(int64_t count);

/// Keeps the memory of a list for this thread's next `result_list`.
void recycle(std::vector<Tensor> list);

}  // namespace at::inline mini::detail
