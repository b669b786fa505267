#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/process_lock.h>
#include <aten_mini/runtime/plan/plan_cache.h>

namespace at::inline mini::runtime::detail {

PlanCache::Turn::Turn(PlanCache& cache) : holder_(cache.holder_) {
  const auto process = static_cast<uint64_t>(getpid());
  const uint64_t thread = process << 32U | static_cast<uint64_t>(syscall(SYS_gettid));
  for (;;) {
    // A holder that `fork` left behind never ends. This thread may hold it outside a handler.
    uint64_t holder = holder_;
    const bool is_free = holder >> 32U != process || holder == thread;
    previous_ = holder == thread ? thread : 0;
    if (is_free && holder_.compare_exchange_strong(holder, thread)) return;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    at::detail::poll_interrupter();
  }
}

std::vector<std::shared_ptr<const Plan>> PlanCache::find(size_t key) {
  const at::detail::ProcessLock lock;
  return plans_[key];
}

void PlanCache::add(size_t key, const std::shared_ptr<const Plan>& plan) {
  std::shared_ptr<const Plan> leaving;
  const at::detail::ProcessLock lock;
  auto& plans = plans_[key];
  plans.insert(plans.begin(), plan);
  ++count_;
  if (plans.size() <= capacity_) return;
  leaving = std::move(plans.back());
  plans.pop_back();
}

}  // namespace at::inline mini::runtime::detail
