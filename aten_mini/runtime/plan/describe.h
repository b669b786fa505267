#pragma once

// Puts a Report together from the parts of a run.

#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// With all that the plan for the whole graph tells.
Report begin_report(const Graph& graph, const Plan& plan, const ArenaLayout& layout);

/// Appends the steps of a region. All regions use one arena, in turn.
void add_to_report(Report& report, const Graph& graph, const Plan& plan, const ArenaLayout& layout);

/// Appends a call that is interpreted.
void add_to_report(Report& report, const Node& node);

}  // namespace at::inline mini::runtime::detail
