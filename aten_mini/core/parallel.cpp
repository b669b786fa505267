#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include <aten_mini/core/call_context.h>
#include <aten_mini/core/check.h>
#include <aten_mini/core/cpu_count.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/long_work.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/core/worker_pool.h>

namespace at::inline mini {
namespace {

/// More chunks than threads let the quick ones make up for one that is late or preempted.
constexpr int64_t kChunksPerThread = 8;

constinit std::atomic<int> thread_count{0};  // 0 until first asked for or set
constinit std::atomic<const detail::LongWorkHooks*> long_work_hooks{nullptr};

/// The first of the list in OMP_NUM_THREADS, or 0. The variable is other libraries' too, so a value
/// that is of no use here is no error.
int openmp_thread_count() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  if (text == nullptr) return 0;
  char* rest = nullptr;
  const long count = std::strtol(text, &rest, 10);
  rest += std::strspn(rest, " \t\r\n");
  if (*rest != '\0' && *rest != ',') return 0;
  return static_cast<int>(std::clamp<long>(count, 0, detail::kMaxThreads));
}

int default_thread_count() {
  const char* text = std::getenv("ATEN_MINI_NUM_THREADS");
  if (text == nullptr || *text == '\0') {
    const int count = openmp_thread_count();
    return count > 0 ? count : std::min(detail::available_cpus(), detail::kMaxThreads);
  }
  char* rest = nullptr;
  const long count = std::strtol(text, &rest, 10);
  check<ValueError>(*rest == '\0' && count >= 1 && count <= detail::kMaxThreads,
                    "ATEN_MINI_NUM_THREADS must be a number from 1 to ", detail::kMaxThreads,
                    ", got '", text, "'");
  return static_cast<int>(count);
}

struct ParallelRegion {
  ParallelRegion() { detail::in_parallel_region = true; }
  ParallelRegion(const ParallelRegion&) = delete;
  ParallelRegion& operator=(const ParallelRegion&) = delete;
  ~ParallelRegion() { detail::in_parallel_region = false; }
};

void run_alone(int64_t begin, int64_t end, int64_t chunks, detail::RangeFunction function,
               const void* context) {
  detail::Interrupter* interrupter = detail::Interrupter::current();
  if (interrupter == nullptr) return function(context, begin, end);
  const int64_t chunk_size = (end - begin - 1) / chunks + 1;
  for (; end - begin > chunk_size; begin += chunk_size) {
    function(context, begin, begin + chunk_size);
    interrupter->poll();
  }
  function(context, begin, end);
}

int process_thread_count() {
  int count = thread_count.load(std::memory_order_relaxed);
  if (count != 0) return count;
  const int initial = default_thread_count();
  return thread_count.compare_exchange_strong(count, initial) ? initial : count;
}

}  // namespace

int get_num_threads() {
  const detail::CallContext* context = detail::CallContext::current();
  return context != nullptr && context->threads > 0 ? context->threads : process_thread_count();
}

void set_num_threads(int count) {
  check(count >= 1 && count <= detail::kMaxThreads, "set_num_threads: count must be from 1 to ",
        detail::kMaxThreads, ", got ", count);
  thread_count.store(count, std::memory_order_relaxed);
}

namespace detail {

void set_long_work_hooks(const LongWorkHooks* hooks) {
  long_work_hooks.store(hooks, std::memory_order_release);
}

void LongWorkScope::enter() {
  if (in_parallel_region) return;
  hooks_ = long_work_hooks.load(std::memory_order_acquire);
  if (hooks_ != nullptr) token_ = hooks_->enter();
}

void run_parallel(int64_t begin, int64_t end, int64_t grain, RangeFunction function,
                  const void* context) {
  if (begin >= end) return;
  if (in_parallel_region) return function(context, begin, end);

  const ScratchSpace::Tasks tasks = {ScratchSpace::Tasks::current_space(), function, context};
  if (tasks.space != nullptr) {
    function = ScratchSpace::Tasks::run;
    context = &tasks;
  }

  const int threads = get_num_threads();
  const int64_t chunks =
      std::min((end - begin - 1) / std::max<int64_t>(grain, 1) + 1, threads * kChunksPerThread);
  const int useful_threads = static_cast<int>(std::min<int64_t>(threads, chunks));

  const LongWorkScope long_work;
  const ParallelRegion region;
  const int capacity = std::max(threads, process_thread_count());
  Presence own;
  const CallContext* call = CallContext::current();
  if (capacity > 1) (call != nullptr ? call->presence() : own).enter();
  if (useful_threads == 1 || !run_on_workers(begin, end, chunks - chunks % useful_threads,
                                             useful_threads, capacity, function, context)) {
    run_alone(begin, end, chunks, function, context);
  }
}

}  // namespace detail
}  // namespace at::inline mini
