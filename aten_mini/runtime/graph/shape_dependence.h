#pragma once

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// How the dynamic sizes and numbers among a graph's inputs reach one node.
struct ShapeDependence {
  /// Its results may be other for other sizes.
  bool varies = false;
  /// It reads a part, which they choose, of a tensor that does not vary: such as `table[:n]`.
  bool reads_varying_view = false;
};

/// For each node. What depends on values counts as varying if a node before `begin` gave it.
std::vector<ShapeDependence> find_shape_dependence(const Graph& graph, size_t begin);

}  // namespace at::inline mini::runtime::detail
