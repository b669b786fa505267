#pragma once

#include <aten_mini/runtime/session.h>
#include <aten_mini/runtime/session/state.h>

namespace at::inline mini::runtime::detail {

/// Runs a graph that has no plan. `weights` has an entry for each of the graph's, and `observer`
/// may be null. The results may share memory with anything.
std::vector<Tensor> run_node_by_node(const Graph& graph, ArrayRef<StoredValue> weights,
                                     State& state, TensorList inputs, Observer* observer);

}  // namespace at::inline mini::runtime::detail
