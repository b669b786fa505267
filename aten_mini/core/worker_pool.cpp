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

#include <aten_mini/core/call_context.h>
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

/// The chunks on which one thread of a job starts.
struct Share {
  std::atomic<int64_t> next_chunk{0};
  int64_t end_chunk = 0;
  /// The shares of a job form a ring.
  Share* next = this;
};

/// Each thread starts on a share of its own, so that repeated calls find their data in the same
/// core's cache, and then takes what is left of the others.
struct Job {
  void work(Share& own, Interrupter* interrupter) noexcept try {
    Share* share = &own;
    do {
      while (!has_failed.load(std::memory_order_relaxed)) {
        const int64_t chunk = share->next_chunk.fetch_add(1, std::memory_order_relaxed);
        if (chunk >= share->end_chunk) break;
        const int64_t first = begin + chunk * chunk_size;
        function(context, first, first + std::min(chunk_size, end - first));
        if (interrupter != nullptr) interrupter->poll();
      }
      share = share->next;
    } while (share != &own);
  } catch (...) {
    if (!has_failed.exchange(true)) error = std::current_exception();
  }

  int64_t begin;
  int64_t end;
  int64_t chunk_size;
  RangeFunction function;
  const void* context;
  /// The caller's rounding, and whether it flushes subnormals to zero.
  std::fenv_t floating_point_mode = {};
  std::atomic<bool> has_failed{false};
  std::exception_ptr error = nullptr;
};

/// A worker. The caller that hires it has it until the whole job is done.
struct alignas(128) Seat : Share {
  enum State : uint8_t { kFree, kHired, kInvited, kWorking, kDone };

  bool move(State from, State to) { return state.compare_exchange_strong(from, to); }
  void wait_until_done() {
    callers_doorbell.wait_until([&] { return state.load() == kDone; });
  }

  static void* serve(void* argument) {
    Seat& seat = *static_cast<Seat*>(argument);
    in_parallel_region = true;
    seat.cpus->apply();
    allocate_thread_data();
    while (true) {
      seat.state.store(kDone);
      seat.callers_doorbell.ring();
      do {
        seat.doorbell.wait_until([&] { return seat.state.load() == kInvited; }, /*is_worker=*/true);
      } while (!seat.move(kInvited, kWorking));
      std::fesetenv(&seat.job->floating_point_mode);
      seat.job->work(seat, nullptr);
    }
  }

  std::atomic<State> state{kWorking};
  Job* job = nullptr;
  const CpuSet* cpus = nullptr;
  Doorbell doorbell;
  Doorbell callers_doorbell;
};

}  // namespace

/// See Note [Callers share the workers].
class WorkerPool {
 public:
  /// Says whether it found a worker. Nobody waits for one to wake.
  bool run(Job& job, int threads, int capacity) {
    Share own;
    const int hired = hire(own, threads - 1, capacity);
    if (hired == 0) return false;
    std::fegetenv(&job.floating_point_mode);
    const int64_t chunks = (job.end - job.begin - 1) / job.chunk_size + 1;
    Share* share = &own;
    for (int i = 0; i <= hired; ++i, share = share->next) {
      share->next_chunk.store(chunks * i / (hired + 1), std::memory_order_relaxed);
      share->end_chunk = chunks * (i + 1) / (hired + 1);
    }
    for_each_seat(own, [&](Seat& seat) {
      seat.job = &job;
      seat.state.store(Seat::kInvited);
      seat.doorbell.ring();
    });
    job.work(own, Interrupter::current());
    for_each_seat(own, [](Seat& seat) {
      if (!seat.move(Seat::kInvited, Seat::kDone)) seat.wait_until_done();
    });
    for_each_seat(own,
                  [](Seat& seat) { seat.state.store(Seat::kFree, std::memory_order_release); });
    hired_.fetch_sub(hired, std::memory_order_release);
    if (job.error) std::rethrow_exception(job.error);
    return true;
  }

  std::atomic<int> callers{0};

 private:
  template <class F>
  static void for_each_seat(Share& own, F visit) {
    for (Share* share = own.next; share != &own;) {
      visit(*static_cast<Seat*>(std::exchange(share, share->next)));
    }
  }

  /// Links free workers into the ring, and returns their number.
  int hire(Share& own, int most, int capacity) {
    const int others = callers.load(std::memory_order_relaxed) - 1;
    // No more than an even part, so that each caller finds some.
    most = std::min(most, (capacity - 1) / (others + 1));
    int taken = hired_.load(std::memory_order_relaxed);
    int allowed = 0;
    do {
      allowed = std::min(most, capacity - 1 - others - taken);
      if (allowed <= 0) return 0;
    } while (!hired_.compare_exchange_weak(taken, taken + allowed, std::memory_order_acquire));
    if (count_.load(std::memory_order_acquire) < taken + allowed) start_workers(taken + allowed);
    int hired = 0;
    Share* last = &own;
    for (int i = 0; hired < allowed && i < count_.load(std::memory_order_acquire); ++i) {
      if (seats_[i]->state.load() != Seat::kFree || !seats_[i]->move(Seat::kFree, Seat::kHired))
        continue;
      last = last->next = seats_[i];
      ++hired;
    }
    last->next = &own;
    if (hired < allowed) hired_.fetch_sub(allowed - hired, std::memory_order_relaxed);
    return hired;
  }

  /// If a thread cannot start, jobs run on those that there are. The new ones have all that they
  /// need before a job can use memory up.
  void start_workers(int wanted) {
    if (is_starting_.exchange(true, std::memory_order_acquire)) return;
    allocate_thread_data();
    const int first = count_.load();
    int count = first;
    while (count < wanted && start_worker(count)) ++count;
    for (int i = first; i < count; ++i) {
      seats_[i]->wait_until_done();
      seats_[i]->state.store(Seat::kFree);
    }
    count_.store(count);
    is_starting_.store(false, std::memory_order_release);
  }

  bool start_worker(int index) {
    auto* seat = new (std::nothrow) Seat;
    if (seat == nullptr) return false;
    seat->cpus = &cpus_;
    if (!start_worker_thread(Seat::serve, seat, index + 1)) {
      delete seat;
      return false;
    }
    seats_[index] = seat;
    return true;
  }

  std::atomic<int> hired_{0};
  std::atomic<int> count_{0};
  std::atomic<bool> is_starting_{false};
  Seat* seats_[kMaxThreads] = {};
  /// A worker would otherwise keep the CPUs of whichever thread started it.
  const CpuSet cpus_ = CpuSet::of_process();
};

namespace {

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

void Presence::enter() {
  if (pool_ != nullptr) return;
  pool_ = &get_pool();
  pool_->callers.fetch_add(1, std::memory_order_relaxed);
}

void Presence::leave() { pool_->callers.fetch_sub(1, std::memory_order_relaxed); }

bool run_on_workers(int64_t begin, int64_t end, int64_t chunks, int threads, int capacity,
                    RangeFunction function, const void* context) {
  Job job = {begin, end, (end - begin - 1) / chunks + 1, function, context};
  return get_pool().run(job, threads, capacity);
}

}  // namespace at::inline mini::detail
