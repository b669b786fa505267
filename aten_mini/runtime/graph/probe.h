#pragma once

#include <aten_mini/runtime/graph/graph.h>

// Asks an operator what it does with a node's arguments, so that the reader need not guess.

namespace at::inline mini::runtime::detail {

/// The tensors that a probe passes in the place of the recorded ones.
enum class Geometry : uint8_t {
  /// As in the exported example.
  Example,
  /// With its sizes, and strides that leave gaps and put the dimensions in reverse.
  Scattered,
  /// With every size 1.
  Single,
};

struct Probed {
  /// The argument whose memory a result shares.
  std::optional<ValueId> base_of(size_t result) const;

  std::vector<std::pair<ValueId, Tensor>> arguments;
  /// One for each of the node's.
  std::vector<Tensor> results;
};

/// Calls the operator of a node that returns tensors, on Meta tensors like the recorded ones.
/// Nothing if one of those is missing, or if the operator refuses them.
std::optional<Probed> probe(const Graph& graph, const Node& node,
                            Geometry geometry = Geometry::Example);

}  // namespace at::inline mini::runtime::detail
