#pragma once

#include <aten_mini/runtime/plan/options.h>
#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// In the order in which they run.
std::vector<std::string> names_of_passes();

/// Raises for an unknown pass or precision, and for a precision that could not be given.
void check_pass_options(const Options& options);

/// These record and optimise: the whole graph, and the region at node `begin` of a run. They leave
/// the constant steps to `fold`.
Plan make_plan(const Graph& graph, WeightStore& weights, TensorList inputs, const Options& options);
Plan make_plan(const Graph& graph, WeightStore& weights, const Interpreter& run, size_t begin,
               const Options& options);

}  // namespace at::inline mini::runtime::detail
