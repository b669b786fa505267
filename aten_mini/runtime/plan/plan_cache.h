#pragma once

#include <mutex>

#include <aten_mini/core/occupants.h>
#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// The latest plans of a Program, and their constants. Any thread may use it, in any process.
class PlanCache {
 public:
  explicit PlanCache(size_t capacity) : capacity_(capacity) {}
  PlanCache(const PlanCache&) = delete;
  PlanCache& operator=(const PlanCache&) = delete;
  ~PlanCache();

  /// Null if there is no plan for these inputs.
  std::shared_ptr<const Plan> find(TensorList inputs);

  /// Folds the constants of a plan for `inputs` and keeps it, unless another thread was quicker.
  std::shared_ptr<const Plan> add(const Graph& graph, TensorList inputs, Plan plan);

 private:
  struct Contents {
    std::shared_ptr<const Plan> find(TensorList inputs);

    at::detail::Occupants occupants;
    std::mutex mutex;
    /// The most recently asked for comes first.
    std::vector<std::shared_ptr<const Plan>> plans;
    ConstantCache constants;
  };

  std::shared_ptr<const Plan> with_lock(FunctionRef<std::shared_ptr<const Plan>(Contents&)> use);

  size_t capacity_;
  /// Owned. A child process starts afresh if its parent was using them, and leaves those alone.
  std::atomic<Contents*> contents_{new Contents};
};

}  // namespace at::inline mini::runtime::detail
