#pragma once

// Puts a Report together from the parts of a run.

#include <aten_mini/runtime/plan/layout.h>
#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// With all but the steps. `outputs` are like those of `plan`, which is for the whole graph.
Report begin_report(const Graph& graph, const Plan& plan, TensorList outputs);

/// Appends the steps of a plan. All regions use one arena, in turn.
void add_to_report(Report& report, const Graph& graph, ArrayRef<Step> steps,
                   const ArenaLayout& layout, int64_t scratch_bytes = 0);

/// Appends a call that is interpreted.
void add_to_report(Report& report, const Node& node);

}  // namespace at::inline mini::runtime::detail
