#pragma once

#include <aten_mini/runtime/graph/builder.h>

namespace at::inline mini::runtime::detail {

/// Turns a file's "torch.ops.aten.add.Tensor" into "aten::add.Tensor", and leaves other names.
std::string normalize_target(std::string_view target);

/// Whether `lower` knows a normalized target.
bool can_lower(std::string_view target);

/// Adds the nodes that do what `call` does, and returns its results.
std::vector<Operand> lower(Builder& builder, const Call& call);

/// The same for the wrappers in which a functional graph calls an operator that writes.
std::vector<Operand> lower_functionalized(Builder& builder, const Call& call);

}  // namespace at::inline mini::runtime::detail
