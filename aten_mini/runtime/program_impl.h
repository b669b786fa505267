#pragma once

#include <memory>

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

class PlanCache;
struct Plan;

/// A graph, and the plans that its Sessions share.
class ProgramImpl {
 public:
  ProgramImpl(Graph graph, Options options);
  ProgramImpl(const ProgramImpl&) = delete;
  ProgramImpl& operator=(const ProgramImpl&) = delete;
  ~ProgramImpl();

  const Graph& graph() const { return graph_; }
  const Options& options() const { return options_; }

  /// The plan for these CPU tensors, with its constants folded.
  std::shared_ptr<const Plan> plan_for(TensorList inputs) const;

 private:
  Graph graph_;
  Options options_;
  std::unique_ptr<PlanCache> plans_;
};

}  // namespace at::inline mini::runtime::detail
