#pragma once

#include <aten_mini/runtime/plan/plan_cache.h>
#include <aten_mini/runtime/program.h>

namespace at::inline mini::runtime::detail {

class Archive;

/// A graph, and the weights and plans that its Sessions share.
class ProgramImpl {
 public:
  ProgramImpl(Archive& archive, Options options);
  ProgramImpl(const ProgramImpl&) = delete;
  ProgramImpl& operator=(const ProgramImpl&) = delete;

  const Graph& graph() const { return graph_; }
  const Options& options() const { return options_; }
  WeightStore& weights() const { return weights_; }
  /// Of all records of the file, which tells it from a file with other contents.
  uint32_t checksum() const { return checksum_; }

  /// The plan for these CPU tensors, with its constants folded.
  std::shared_ptr<const Plan> plan_for(TensorList inputs) const;
  /// The same for the region at node `begin` of a run.
  std::shared_ptr<const Plan> plan_for(const Interpreter& run, size_t begin) const;

 private:
  std::shared_ptr<const Plan> find_or_make(size_t key, FunctionRef<bool(const Plan&)> suits,
                                           FunctionRef<Plan()> make) const;

  Graph graph_;
  Options options_;
  uint32_t checksum_;
  mutable WeightStore weights_;
  mutable PlanCache plans_;
};

}  // namespace at::inline mini::runtime::detail
