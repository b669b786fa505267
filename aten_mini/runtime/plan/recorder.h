#pragma once

#include <aten_mini/runtime/plan/trace.h>
#include <aten_mini/runtime/plan/weight_store.h>

namespace at::inline mini::runtime::detail {

/// Thrown by `record` when the rest of the graph depends on values that only a run has.
struct NeedsValues {
  std::string reason;
};

/// Runs the graph on Meta tensors like `inputs`, and notes each structured kernel that it comes to.
/// Composites lower themselves. The last steps copy the results to contiguous Output buffers, whose
/// tensors go to `outputs`. With `channels_last`, convolutions lay their results out that way, and
/// the operators after them follow.
Trace record(const Graph& graph, WeightStore& weights, TensorList inputs, bool channels_last,
             std::vector<Tensor>& outputs);

}  // namespace at::inline mini::runtime::detail
