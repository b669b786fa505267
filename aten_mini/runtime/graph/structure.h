#pragma once

#include <aten_mini/runtime/archive/json.h>
#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// Fills in `graph.arguments`, `argument_names` and `result` from a `GraphModule`, and hangs the
/// given leaves into them, in order.
void read_structures(const Json& module, std::vector<Structure> input_leaves,
                     std::vector<Structure> output_leaves, Graph& graph);

}  // namespace at::inline mini::runtime::detail
