#pragma once

// Where the values of a complete graph come from, what they depend on, and how long they live.

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// Fills in `Node::partner`.
void pair_markers(Graph& graph);

/// After `analyze_aliases`: fills in origins, last uses, the weights' readers, and what is fixed or
/// depends on values.
void analyze_flow(Graph& graph);

}  // namespace at::inline mini::runtime::detail
