#pragma once

#include <aten_mini/runtime/graph/builder.h>

// PyTorch's operators that are other spellings of ours, or a few of ours in a row.

namespace at::inline mini::runtime::detail {

using Results = std::vector<Operand>;
using Rule = Results (*)(Builder& builder, const Call& call);

struct Lowering {
  std::string_view target;
  Rule rule;
};

ArrayRef<Lowering> rewrites();

/// Turns "aten::clip_.Tensor" into "aten::clamp_.Tensor", and leaves names without a synonym.
std::string resolve_synonym(std::string_view target);

}  // namespace at::inline mini::runtime::detail
