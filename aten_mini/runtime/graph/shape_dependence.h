#pragma once

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// How the dynamic sizes and numbers among a graph's inputs reach its nodes and values.
struct ShapeDependence {
  struct OfNode {
    /// Its results may be other for other sizes.
    bool varies = false;
    /// It reads a part, which they choose, of a tensor that does not vary: such as `table[:n]`.
    bool reads_varying_view = false;
    bool reads_varying_number = false;
  };

  std::vector<OfNode> nodes;
  std::vector<bool> values;
};

/// What depends on values counts as varying if a node before `begin` gave it.
ShapeDependence find_shape_dependence(const Graph& graph, size_t begin);

}  // namespace at::inline mini::runtime::detail
