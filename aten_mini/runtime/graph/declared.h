#pragma once

#include <aten_mini/runtime/graph/aliasing.h>

// Note [Declared results]
// A file records the dtype and shape of each value, but not all that led to them:
//
// - Autocast around the export converts an operator's floating arguments, and leaves no node.
// - The exporter's default dtype is that of factories, and of `integers / 3`.
// - Where a buffer ends as a copy of a tensor, decomposing drops the copy and names that tensor in
//   its place, though the copy may have broadcast or converted it.
//
// So the reader tries each node that may be such a case on Meta, and converts its arguments until
// it gives what is declared. The interpreter then checks every result that is used.

namespace at::inline mini::runtime::detail {

/// Adds the conversions without which a node would not give what the file declares, and returns a
/// phrase for each thing that none helps with. See Note [Declared results].
std::vector<std::string> honour_declarations(Builder& builder, ArrayRef<Mutation> mutations);

}  // namespace at::inline mini::runtime::detail
