#pragma once

#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/operator.h>

namespace at::inline mini::detail {

/// The boxed fallback that serves a functional or in-place form by its operator's `out=` form. The
/// meta function runs first, so that kernel gets checked arguments and outputs of the right shape.
/// Which devices it accepts beside its own is for the kernel to check.
void call_through_out_form(const Operator& op, Stack& stack);

}  // namespace at::inline mini::detail
