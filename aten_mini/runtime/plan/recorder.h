#pragma once

#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

// These run nodes on Meta tensors, and note each structured kernel that they come to. Composites
// lower themselves. The last steps copy the results to Output buffers. With `channels_last`,
// convolutions lay their results out that way, and the operators after them follow.

/// The whole graph, for inputs like these. Its outputs are contiguous. If the graph has to be cut,
/// the plan only says why.
Plan record_graph(const Graph& graph, WeightStore& weights, TensorList inputs, bool channels_last);

/// The region that starts at node `begin`, for the values that `run` holds there. It ends before a
/// node that needs values or fails. See Note [Regions].
Plan record_region(const Graph& graph, WeightStore& weights, const Interpreter& run, size_t begin,
                   bool channels_last);

}  // namespace at::inline mini::runtime::detail
