#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdint>
#include <ctime>
#include <exception>
#include <new>
#include <utility>

#include <aten_mini/core/cpu_set.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/worker_pool.h>
#include <aten_mini/core/worker_thread.h>

namespace at::inline mini::detail {

constinit thread_local bool in_parallel_region = false;

namespace {

/// Long enough to bridge the gap between two operators, in which a wake-up would cost more.
constexpr int64_t kSpinNanoseconds = 200'000;

int64_t now_in_nanoseconds() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void relax_cpu() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Moves the calling thread off `cpu`, if it may run elsewhere, and leaves it as free as it was.
void leave_cpu(int cpu) {
  cpu_set_t allowed;
  if (cpu < 0 || cpu >= CPU_SETSIZE || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(cpu, &others);
  if (CPU_COUNT(&others) > 0 && sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/// A place where one thread waits for another: by spinning for a while, and then asleep.
class Doorbell {
 public:
  /// After each ring it spins again, even if it woke too late: more work is then likely to follow.
  template <class Condition>
  void wait_until(Condition ready, bool is_worker = false) {
    while (!spin_until(ready)) {
      pthread_mutex_lock(&mutex_);
      asleep_.store(true);
      while (asleep_.load() && !ready()) pthread_cond_wait(&woken_, &mutex_);
      asleep_.store(false);
      const int ringer = std::exchange(ringer_cpu_, -1);
      pthread_mutex_unlock(&mutex_);
      // If the other CPUs are busy for a moment, the system wakes a thread on its waker's, and may
      // leave the two there for longer than their work lasts.
      if (is_worker && ringer == sched_getcpu()) leave_cpu(ringer);
    }
  }

  /// Follows the sequentially consistent store that makes the condition true.
  void ring() {
    if (!asleep_.load()) return;
    pthread_mutex_lock(&mutex_);
    asleep_.store(false);
    ringer_cpu_ = sched_getcpu();
    pthread_mutex_unlock(&mutex_);
    pthread_cond_signal(&woken_);
  }

 private:
  template <class Condition>
  static bool spin_until(Condition ready) {
    if (ready()) return true;
    const int64_t deadline = now_in_nanoseconds() + kSpinNanoseconds;
    do {
      for (int i = 0; i < 512; ++i) {
        if (ready()) return true;
        relax_cpu();
      }
      sched_yield();  // the awaited thread may need this very CPU
    } while (now_in_nanoseconds() < deadline);
    return false;
  }

  std::atomic<bool> asleep_{false};
  int ringer_cpu_ = -1;
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t woken_ = PTHREAD_COND_INITIALIZER;
};

struct Job {
  int64_t begin;
  int64_t end;
  int64_t chunk_size;
  int threads;
  RangeFunction function;
  const void* context;
};

class WorkerPool;

/// What belongs to one thread of a job. Seat 0 is the caller's.
struct alignas(128) Seat {
  enum State : uint8_t { kStarting, kIdle, kInvited, kWorking };

  bool move(State from, State to) { return state.compare_exchange_strong(from, to); }

  WorkerPool* pool = nullptr;
  int index = 0;
  std::atomic<State> state{kStarting};
  std::atomic<int64_t> next_chunk{0};
  int64_t end_chunk = 0;
  Doorbell doorbell;
};

/// Each thread starts on a share of its own, so that repeated calls find their data in the same
/// core's cache, and then takes what is left of the others. Nobody waits for a worker to wake.
class WorkerPool {
 public:
  WorkerPool() { seats_[0] = &caller_; }

  bool try_acquire() { return !busy_.exchange(true, std::memory_order_acquire); }

  /// Runs the job and releases the pool.
  void run(const Job& job) {
    if (seat_count_ < job.threads) start_workers(job.threads);
    job_ = job;
    std::fegetenv(&floating_point_mode_);
    job_.threads = std::min(job.threads, seat_count_);
    const int64_t chunks = (job.end - job.begin - 1) / job.chunk_size + 1;
    for (int i = 0; i < job_.threads; ++i) {
      seats_[i]->next_chunk.store(chunks * i / job_.threads, std::memory_order_relaxed);
      seats_[i]->end_chunk = chunks * (i + 1) / job_.threads;
    }
    for (int i = 1; i < job_.threads; ++i) {
      seats_[i]->state.store(Seat::kInvited);
      seats_[i]->doorbell.ring();
    }
    work(0, Interrupter::current());
    for (int i = 1; i < job_.threads; ++i) {
      Seat& seat = *seats_[i];
      if (seat.move(Seat::kInvited, Seat::kIdle)) continue;
      caller_.doorbell.wait_until([&] { return seat.state.load() == Seat::kIdle; });
    }
    const std::exception_ptr error = std::exchange(error_, nullptr);
    failed_.store(false, std::memory_order_relaxed);
    busy_.store(false, std::memory_order_release);
    if (error) std::rethrow_exception(error);
  }

 private:
  void work(int own_seat, Interrupter* interrupter) noexcept {
    try {
      for (int i = 0; i < job_.threads; ++i) {
        drain(*seats_[(own_seat + i) % job_.threads], interrupter);
      }
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  void drain(Seat& seat, Interrupter* interrupter) {
    while (!failed_.load(std::memory_order_relaxed)) {
      const int64_t chunk = seat.next_chunk.fetch_add(1, std::memory_order_relaxed);
      if (chunk >= seat.end_chunk) return;
      const int64_t first = job_.begin + chunk * job_.chunk_size;
      job_.function(job_.context, first, first + std::min(job_.chunk_size, job_.end - first));
      if (interrupter != nullptr) interrupter->poll();
    }
  }

  static void* serve(void* argument) {
    Seat& seat = *static_cast<Seat*>(argument);
    WorkerPool& pool = *seat.pool;
    in_parallel_region = true;
    pool.cpus_.apply();
    allocate_thread_data();
    while (true) {
      seat.state.store(Seat::kIdle);
      pool.caller_.doorbell.ring();
      do {
        seat.doorbell.wait_until([&] { return seat.state.load() == Seat::kInvited; },
                                 /*is_worker=*/true);
      } while (!seat.move(Seat::kInvited, Seat::kWorking));
      std::fesetenv(&pool.floating_point_mode_);
      pool.work(seat.index, nullptr);
    }
  }

  /// If a thread cannot start, the job runs on those that there are. The new ones have all that
  /// they need before the job can use memory up.
  void start_workers(int threads) {
    allocate_thread_data();
    const int first = seat_count_;
    while (seat_count_ < threads && start_worker()) ++seat_count_;
    for (int i = first; i < seat_count_; ++i) {
      caller_.doorbell.wait_until([&] { return seats_[i]->state.load() == Seat::kIdle; });
    }
  }

  bool start_worker() {
    auto* seat = new (std::nothrow) Seat;
    if (seat == nullptr) return false;
    seat->pool = this;
    seat->index = seat_count_;
    if (!start_worker_thread(serve, seat, seat_count_)) {
      delete seat;
      return false;
    }
    seats_[seat_count_] = seat;
    return true;
  }

  Seat caller_;
  Job job_ = {};
  /// The caller's rounding, and whether it flushes subnormals to zero.
  std::fenv_t floating_point_mode_ = {};
  std::atomic<bool> busy_{false};
  std::atomic<bool> failed_{false};
  std::exception_ptr error_;
  int seat_count_ = 1;
  Seat* seats_[kMaxThreads] = {};
  /// A worker would otherwise keep the CPUs of whichever thread started it.
  const CpuSet cpus_ = CpuSet::of_process();
};

// Never destroyed: workers sleep through the exit of the process.
constinit std::atomic<WorkerPool*> process_pool{nullptr};

WorkerPool& get_pool() {
  WorkerPool* pool = process_pool.load(std::memory_order_acquire);
  if (pool != nullptr) return *pool;
  // A child has none of the workers, and their locks may be held: it starts a pool of its own.
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { process_pool = nullptr; }); });
  auto* fresh = new WorkerPool;
  if (process_pool.compare_exchange_strong(pool, fresh)) return *fresh;
  delete fresh;
  return *pool;
}

}  // namespace

bool run_on_workers(int64_t begin, int64_t end, int64_t chunks, int threads, RangeFunction function,
                    const void* context) {
  WorkerPool& pool = get_pool();
  if (!pool.try_acquire()) return false;
  pool.run({begin, end, (end - begin - 1) / chunks + 1, threads, function, context});
  return true;
}

}  // namespace at::inline mini::detail
