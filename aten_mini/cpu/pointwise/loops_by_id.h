#pragma once

#include <aten_mini/cpu/loop_tables.h>

namespace at::inline mini::detail {

/// The loops, by target, of one formula of the pointwise `out=` form that has this OpId. Null if
/// this build has no such thing. The generator defines it.
const PointwiseLoops* const* find_pointwise_loops(int64_t id, int64_t formula);

}  // namespace at::inline mini::detail
