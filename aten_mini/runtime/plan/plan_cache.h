#pragma once

#include <atomic>
#include <map>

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

  /// `capacity` is for each key.
  explicit PlanCache(size_t capacity) : capacity_(capacity) {}

  /// Where plans for the whole graph are kept. Those for a region are under its first node.
  static constexpr size_t kWholeGraph = SIZE_MAX;

  /// Null if no plan under `key` suits.
  std::shared_ptr<const Plan> find(size_t key, FunctionRef<bool(const Plan&)> suits);
  void add(size_t key, const std::shared_ptr<const Plan>& plan);

 private:
  size_t capacity_;
  /// Under the ProcessLock. The most recently asked for comes first.
  std::map<size_t, std::vector<std::shared_ptr<const Plan>>> plans_;
  /// The process and the thread whose turn it is, or 0.
  std::atomic<uint64_t> holder_{0};
};

}  // namespace at::inline mini::runtime::detail
