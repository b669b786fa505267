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

  /// The latest comes first.
  std::vector<std::shared_ptr<const Plan>> find(size_t key);
  void add(size_t key, const std::shared_ptr<const Plan>& plan);
  /// How many have been added.
  size_t count() const { return count_; }

 private:
  size_t capacity_;
  std::atomic<size_t> count_{0};
  /// Under the ProcessLock.
  std::map<size_t, std::vector<std::shared_ptr<const Plan>>> plans_;
  /// The process and the thread whose turn it is, or 0.
  std::atomic<uint64_t> holder_{0};
};

}  // namespace at::inline mini::runtime::detail
