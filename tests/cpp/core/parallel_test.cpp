#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include <aten_mini/core/call_context.h>
#include <aten_mini/core/cpu_count.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/parallel.h>

namespace at {
namespace {

class Parallel : public testing::Test {
 protected:
  void SetUp() override { set_num_threads(4); }
  void TearDown() override { set_num_threads(previous_); }

 private:
  int previous_ = get_num_threads();
};

bool visits_each_index_once(int64_t begin, int64_t end, int64_t grain) {
  std::vector<int> visits(end - begin);
  parallel_for(begin, end, grain, [&](int64_t first, int64_t last) {
    for (int64_t i = first; i < last; ++i) ++visits.at(i - begin);
  });
  return std::ranges::all_of(visits, [](int count) { return count == 1; });
}

/// Runs `body` once on each of `threads` threads. It returns only if they all run at the same time.
template <class F>
void on_each_thread(int threads, F body) {
  std::atomic<int> arrived = 0;
  parallel_for(0, threads, 1, [&](int64_t, int64_t) {
    ++arrived;
    while (arrived < threads) std::this_thread::yield();
    body();
  });
}

TEST_F(Parallel, CoversTheRangeOnce) {
  for (const int threads : {1, 2, 3, 7}) {
    set_num_threads(threads);
    for (const int64_t size : {0, 1, 2, 5, 33, 1000}) {
      for (const int64_t grain : {0, 1, 7, 5000}) {
        EXPECT_TRUE(visits_each_index_once(-3, size - 3, grain)) << size << " by " << grain;
      }
    }
  }
}

TEST_F(Parallel, HandsBackAWorkersExceptionAndCarriesOn) {
  const auto caller = std::this_thread::get_id();
  const auto fail_on_workers = [&] {
    check<IndexError>(std::this_thread::get_id() == caller, "x");
  };
  EXPECT_THROW(on_each_thread(4, fail_on_workers), IndexError);
  EXPECT_TRUE(visits_each_index_once(0, 1000, 1));
}

TEST_F(Parallel, ANestedCallStaysOnItsThread) {
  std::atomic<int64_t> at_home = 0;
  on_each_thread(4, [&] {
    const auto home = std::this_thread::get_id();
    parallel_for(0, 100, 1, [&](int64_t first, int64_t last) {
      if (std::this_thread::get_id() == home) at_home += last - first;
    });
  });
  EXPECT_EQ(at_home, 400);
}

TEST_F(Parallel, CallersMayOverlap) {
  std::vector<std::jthread> callers;
  callers.reserve(3);
  for (int i = 0; i < 3; ++i) {
    callers.emplace_back([] {
      for (int call = 0; call < 300; ++call) EXPECT_TRUE(visits_each_index_once(0, 500, 1));
    });
  }
}

TEST_F(Parallel, TwoCallersEachGetAWorker) {
  // All four threads must be inside at once.
  std::atomic<int> inside = 0;
  const auto call = [&] {
    const detail::CallContext context(kCPU, 2);
    on_each_thread(2, [&] {
      ++inside;
      while (inside < 4) std::this_thread::yield();
    });
  };
  on_each_thread(4, [] {});
  std::jthread other(call);
  call();
  other.join();
  EXPECT_EQ(inside, 4);
}

TEST_F(Parallel, ACallerGetsNoWorkerWhileOthersFillTheCores) {
  detail::Presence others[3];
  for (detail::Presence& other : others) other.enter();
  const auto caller = std::this_thread::get_id();
  parallel_for(0, 64, 1, [&](int64_t, int64_t) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_EQ(std::this_thread::get_id(), caller);
  });
}

TEST_F(Parallel, AWokenWorkerKeepsItsAffinity) {
  cpu_set_t allowed;
  ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  // With more threads than CPUs, some wake on the caller's and move away.
  const int threads = std::min(CPU_COUNT(&allowed) + 2, 64);
  set_num_threads(threads);
  for (int turn = 0; turn < 10; ++turn) {
    usleep(2000);
    on_each_thread(threads, [&] {
      cpu_set_t own;
      EXPECT_TRUE(sched_getaffinity(0, sizeof own, &own) == 0 && CPU_EQUAL(&own, &allowed));
    });
  }
}

TEST_F(Parallel, AChildGetsWorkersOfItsOwn) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer refuses new threads after a fork";
#endif
  on_each_thread(4, [] {});
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    on_each_thread(4, [] {});
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Parallel, HooksBracketOnlyTheOutermostLongCall) {
  static std::atomic<int> entered;
  static std::atomic<int> left;
  static constexpr detail::LongWorkHooks kHooks = {
      []() noexcept -> void* { return ++entered, &left; },
      [](void* token) { ++*static_cast<std::atomic<int>*>(token); }};
  detail::set_long_work_hooks(&kHooks);
  for (const int threads : {1, 4}) {
    set_num_threads(threads);
    entered = left = 0;
    parallel_for(0, 10, 10, [](int64_t, int64_t) {});
    EXPECT_EQ(entered, 0);
    parallel_for(0, 10, 1, [](int64_t, int64_t) { visits_each_index_once(0, 10, 1); });
    EXPECT_THROW(parallel_for(0, 10, 1, [](int64_t, int64_t) { fail("x"); }), Error);
    EXPECT_EQ(entered, 2);
    EXPECT_EQ(left, 2);
  }
  detail::set_long_work_hooks(nullptr);
}

TEST_F(Parallel, WorkersRoundAsTheCallerDoesAtEachCall) {
  const auto third = [] {
    const volatile float one = 1;
    const volatile float quotient = one / 3;
    return quotient;
  };
  for (const int mode : {FE_DOWNWARD, FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    const float expected = third();
    on_each_thread(4, [&] { EXPECT_EQ(third(), expected); });
  }
}

TEST_F(Parallel, AnInterrupterEndsALoopFromTheCallersThread) {
  struct Stop final : detail::Interrupter {
    void poll() override {
      EXPECT_EQ(std::this_thread::get_id(), home);
      has_stopped = true;
      fail<ValueError>("stop");
    }
    std::thread::id home = std::this_thread::get_id();
    std::atomic<bool> has_stopped = false;
  };
  for (const int threads : {1, 4}) {
    set_num_threads(threads);
    Stop stop;
    std::atomic<int> own_chunks = 0;
    const auto body = [&](int64_t, int64_t) {
      if (std::this_thread::get_id() == stop.home) {
        ++own_chunks;
      } else {
        while (!stop.has_stopped) std::this_thread::yield();
      }
    };
    EXPECT_THROW(parallel_for(0, 1000, 1, body), ValueError);
    EXPECT_EQ(own_chunks, 1);
  }
  EXPECT_TRUE(visits_each_index_once(0, 1000, 1));
}

TEST_F(Parallel, RefusesABadThreadCount) {
  EXPECT_THROW(set_num_threads(0), Error);
  EXPECT_THROW(set_num_threads(1 << 20), Error);
  EXPECT_EQ(get_num_threads(), 4);
}

/// Prints the thread count that `value` gives to a process that has not yet chosen one.
[[noreturn]] void report_thread_count(const char* value) {
  setenv("ATEN_MINI_NUM_THREADS", value, 1);
  try {
    std::fprintf(stderr, "%d threads", get_num_threads());
  } catch (const ValueError& error) {
    std::fputs(error.what(), stderr);
  }
  _exit(0);
}

TEST(ParallelDeathTest, TheEnvironmentSetsTheFirstCount) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(report_thread_count("5"), testing::ExitedWithCode(0), "5 threads");
  EXPECT_EXIT(report_thread_count("5x"), testing::ExitedWithCode(0), "NUM_THREADS must.*'5x'");
}

class CgroupQuota : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const char* name, const char* text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }
  int quota() const { return detail::cgroup_cpu_quota((root_ / "self").c_str(), root_.c_str()); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "cgroup" + std::to_string(getpid());
};

TEST_F(CgroupQuota, Version2TakesTheTightestAncestor) {
  EXPECT_EQ(quota(), 0);
  write("self", "0::/outer/inner\n");
  write("outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), 0);
  write("outer/cpu.max", "250000 100000\n");
  write("cpu.max", "800000 100000\n");
  EXPECT_EQ(quota(), 3);
}

TEST_F(CgroupQuota, Version1ReadsTheCpuController) {
  write("self", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
  write("cpu/job/cpu.cfs_period_us", "100000\n");
  write("cpu/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota(), 0);
  write("cpu/job/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(quota(), 1);
}

}  // namespace
}  // namespace at
