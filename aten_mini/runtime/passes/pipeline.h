#pragma once

#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// In the order in which they run.
std::vector<std::string> names_of_passes();

/// Raises for a name that is neither a pass's nor "all".
void check_pass_names(const std::vector<std::string>& names);

/// These record and optimise: the whole graph, and the region at node `begin` of a run. They leave
/// the constant steps to `fold`.
Plan make_plan(const Graph& graph, WeightStore& weights, TensorList inputs,
               const std::vector<std::string>& disabled_passes);
Plan make_plan(const Graph& graph, WeightStore& weights, const Interpreter& run, size_t begin,
               const std::vector<std::string>& disabled_passes);

}  // namespace at::inline mini::runtime::detail
