#pragma once

#include <aten_mini/runtime/graph/builder.h>

// Which values share memory, and what follows from writing to it.

namespace at::inline mini::runtime::detail {

/// What a functional graph's signature says: at the end, `target` gets the elements of `source`.
struct Mutation {
  ValueId target;
  ValueId source;
};

/// Appends the nodes that carry out `mutations`. Outputs keep the values that they had before.
void append_mutations(Builder& builder, ArrayRef<Mutation> mutations);

/// Marks the mutated inputs and weights of a complete graph, whose markers have their partners, and
/// applies Note [Recorded strides].
void analyze_aliases(Graph& graph);

}  // namespace at::inline mini::runtime::detail
