#pragma once

#include <aten_mini/runtime/graph/node_reader.h>

namespace at::inline mini::runtime::detail {

/// Whether a normalized target is control flow, or a wrapper around a subgraph.
bool takes_subgraphs(std::string_view target);

/// Adds the nodes of such a call, whose markers get `name`, and returns its results. See
/// Note [Blocks].
std::vector<Operand> read_higher_order(const NodeReader& reader, Builder& builder, const Json& node,
                                       std::string_view target, const std::string& name);

}  // namespace at::inline mini::runtime::detail
