#pragma once

#include <atomic>

#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// The latest plans of a Program. Any thread may use it, in any process.
class PlanCache {
 public:
  /// Makes the threads that have constants to fold take turns, so that weights are packed once.
  class Turn {
   public:
    explicit Turn(PlanCache& cache);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { holder_ = previous_; }

   private:
    std::atomic<uint64_t>& holder_;
    uint64_t previous_ = 0;
  };

  explicit PlanCache(size_t capacity) : capacity_(capacity) {}

  /// Null if there is no plan for these inputs.
  std::shared_ptr<const Plan> find(TensorList inputs);
  void add(const std::shared_ptr<const Plan>& plan);

 private:
  size_t capacity_;
  /// Under the ProcessLock. The most recently asked for comes first.
  std::vector<std::shared_ptr<const Plan>> plans_;
  /// The process and the thread whose turn it is, or 0.
  std::atomic<uint64_t> holder_{0};
};

}  // namespace at::inline mini::runtime::detail
