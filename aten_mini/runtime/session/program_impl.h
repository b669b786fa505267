#pragma once

#include <aten_mini/runtime/plan/plan_cache.h>
#include <aten_mini/runtime/session/holdings.h>

namespace at::inline mini::runtime::detail {

/// A graph, and the weights and plans that its Sessions share.
class ProgramImpl {
 public:
  ProgramImpl(Graph graph, std::shared_ptr<Holdings> holdings);
  ProgramImpl(const ProgramImpl&) = delete;
  ProgramImpl& operator=(const ProgramImpl&) = delete;

  const Graph& graph() const { return graph_; }
  Holdings& holdings() const { return *holdings_; }
  const Options& options() const { return holdings_->options; }
  Device device() const { return options().device; }
  WeightStore& weights() const { return holdings_->weights; }

  PlanCache& plans() const { return plans_; }
  /// Makes a plan, folds its constants and shares it under `key`.
  std::shared_ptr<const Plan> add_plan(size_t key, FunctionRef<Plan()> make) const;

 private:
  Graph graph_;
  std::shared_ptr<Holdings> holdings_;
  mutable PlanCache plans_;
};

}  // namespace at::inline mini::runtime::detail
