#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include <aten_mini/core/activity.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/runtime/package.h>
#include <aten_mini/runtime/session.h>
#include <aten_mini/runtime/session/program_impl.h>

#include "helpers.h"

namespace {

using at::runtime::Program;
using at::runtime::Session;
using helpers::fails_with;
using helpers::values;

/// From points of shape [batch, 2] to [batch].
Program circle(const at::runtime::Options& options = {}) {
  return Program::load(ATEN_MINI_SOURCE_DIR "/examples/circle.pt2", options);
}

at::Tensor points(int64_t count) { return at::linspace(-2, 2, 2 * count).view({count, 2}); }

helpers::Values expected(const at::Tensor& input) {
  return values(Session(circle()).run(input)[0]);
}

TEST(Session, ResizesOutputsSilently) {
  const helpers::Warnings warnings;
  Session session(circle());
  const at::Tensor out = at::empty({7});
  for (const int64_t count : {3, 40, 3}) {
    session.run(points(count), out);
    EXPECT_EQ(values(out), expected(points(count)));
  }
  EXPECT_TRUE(helpers::Warnings::seen().empty());
}

TEST(Session, WritesAStridedOutputAndLeavesItsGaps) {
  const at::Tensor both = at::full({5, 2}, -1.0);
  Session(circle()).run(points(5), both.select(1, 0));
  EXPECT_EQ(values(both.select(1, 0)), expected(points(5)));
  EXPECT_EQ(values(both.select(1, 1)), helpers::Values(5, -1));
}

TEST(Session, AnOutputMayOverlapAnInput) {
  const at::Tensor input = points(300);
  const at::Tensor out = input.view({-1}).narrow(0, 100, 300);
  Session(circle()).run(input, out);
  EXPECT_EQ(values(out), expected(points(300)));
}

TEST(Session, RefusesOutputsThatItCannotWrite) {
  Session session(circle());
  const auto refuses = [&](const char* part, at::TensorList outputs) {
    return fails_with(part, [&] { session.run(points(3), outputs); });
  };
  const at::Tensor shared = at::zeros({8});
  EXPECT_TRUE(refuses("has 1 outputs, got 0", {}));
  EXPECT_TRUE(refuses("must be on the CPU", at::Tensor()));
  EXPECT_TRUE(refuses("must be on the CPU", at::empty({3}, at::kMeta)));
  EXPECT_TRUE(refuses("must have dtype float32, got int64", at::empty({3}, at::kLong)));
  EXPECT_TRUE(refuses("several indices", at::empty({1}).expand({3})));
  EXPECT_TRUE(refuses("shares its storage", shared.narrow(0, 0, 2)));
  EXPECT_EQ(values(shared), helpers::Values(8, 0));
}

TEST(Session, RefusesWrongInputsAfterRightOnes) {
  Session session(circle());
  session.run(points(3));
  EXPECT_TRUE(fails_with("float64", [&] { session.run(points(3).to(at::kDouble)); }));
  EXPECT_TRUE(fails_with("must be on the CPU", [&] { session.run(points(3).to(at::kMeta)); }));
  EXPECT_THROW(session.run(at::Tensor()), at::Error);
  EXPECT_EQ(values(session.run(points(3))[0]), expected(points(3)));
}

TEST(Session, ItsStateMayBeAnOutputButNoInput) {
  // It returns x + x, and then adds x to a buffer of two ones.
  Session session(Program::load(ATEN_MINI_SOURCE_DIR "/tests/cpp/runtime/counter.pt2"));
  const at::Tensor state = session.state()[0];
  EXPECT_TRUE(fails_with("shares memory with the Session's state", [&] { session.run(state); }));
  session.run(at::full({2}, 5.0), state);
  EXPECT_EQ(values(state), helpers::Values(2, 10));
}

TEST(Session, LoadsAStateOfTheRightShape) {
  Session session(Program::load(ATEN_MINI_SOURCE_DIR "/tests/cpp/runtime/counter.pt2"));
  EXPECT_TRUE(
      fails_with<at::ValueError>("must have shape", [&] { session.load_state(at::ones({3})); }));
  session.load_state(at::full({2}, 7.0));
  session.run(at::ones({2}));
  EXPECT_EQ(values(session.state()[0]), helpers::Values(2, 8));
}

TEST(Session, KeepsToItsOwnNumberOfThreads) {
  const auto scratch_bytes = [](int threads) {
    // Each thread has its part of a kernel's scratch, and the kernel itself has one more.
    Session session(circle({.threads = threads}));
    session.run(points(100'000));
    int64_t nbytes = 0;
    for (const auto& block : session.report().blocks) nbytes += block.is_scratch ? block.nbytes : 0;
    return nbytes;
  };
  const int before = at::get_num_threads();
  EXPECT_GT(scratch_bytes(1), 0);
  EXPECT_EQ(scratch_bytes(3) / (3 + 1), scratch_bytes(1) / (1 + 1));
  EXPECT_EQ(at::get_num_threads(), before);
}

TEST(Session, RunsOnMappedWeights) {
  EXPECT_EQ(values(Session(circle({.mmap = true})).run(points(3))[0]), expected(points(3)));
}

int count_packings(const at::ActivityScope& scope) {
  int count = 0;
  for (const auto& kernel : scope.kernels()) {
    count += kernel.name == std::string("_pack_linear") && kernel.device == at::kCPU ? 1 : 0;
  }
  return count;
}

TEST(Session, WeightsArePackedOnceThoughPlansComeAndGo) {
  const Program program = circle({.max_plans = 1, .disabled_passes = {}});
  const at::ActivityScope scope;
  for (int64_t count : {2, 0, 3, 0, 1}) Session(program).run(points(count));
  EXPECT_EQ(count_packings(scope), 2);
}

TEST(Session, BindsAPlanToOtherSizesAndKeepsTheLatestPlans) {
  const Program program = circle({.max_plans = 1, .disabled_passes = {}});
  Session session(program);
  const auto plans_after = [&](int64_t count) {
    EXPECT_EQ(values(session.run(points(count))[0]), expected(points(count)));
    EXPECT_EQ(session.report().outputs[0].sizes[0], count);
    return program.unsafe_impl().plans().count();
  };
  EXPECT_EQ(plans_after(2), 1U);
  EXPECT_EQ(plans_after(300), 1U);
  EXPECT_EQ(plans_after(0), 2U);
  EXPECT_EQ(plans_after(3), 3U);
}

TEST(Session, SharesItsBuffersWithAPartner) {
  const auto package = at::runtime::Package::load(ATEN_MINI_SOURCE_DIR "/tests/cpp/runtime");
  ASSERT_EQ(package.names().vec(), std::vector<std::string>{"counter"});
  Session first(package["counter"]);
  Session second(package["counter"], first);
  first.run(at::ones({2}));
  second.run(at::ones({2}));
  // It starts at 1.
  EXPECT_EQ(values(first.state()[0]), helpers::Values(2, 3));
  EXPECT_TRUE(fails_with<at::ValueError>("loaded together", [&] { Session(circle({}), first); }));
  EXPECT_TRUE(fails_with<at::ValueError>("it has counter", [&] { package["decode"]; }));
}

TEST(Session, EightThreadsShareAProgram) {
  const Program program = circle({.max_plans = 3, .disabled_passes = {}});
  std::vector<helpers::Values> wanted;
  for (int64_t count = 2; count < 8; ++count) wanted.push_back(expected(points(count)));
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int64_t t = 0; t < 8; ++t) {
    threads.emplace_back([&, t] {
      Session session(program);
      for (int64_t i = t; i < t + 60; ++i) {
        EXPECT_EQ(values(session.run(points(2 + i % 6))[0]), wanted[i % 6]);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Session, AChildCanPlanThoughAnotherThreadWasPlanning) {
  if (!at::detail::kPoolsHostMemory) GTEST_SKIP() << "a sanitizer's allocator is not safe to fork";
  const Program program = circle({.max_plans = 1, .disabled_passes = {}});
  const helpers::Values wanted = expected(points(9));
  std::atomic<bool> stop = false;
  std::thread planner([&] {
    for (int64_t i = 0; !stop; ++i) Session(program).run(points(2 * (i % 2)));
  });
  for (int i = 0; i < 200 && !HasFailure(); ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(values(Session(program).run(points(9))[0]) == wanted ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  stop = true;
  planner.join();
}

TEST(Session, PlanningANewShapeLeavesTheHostsCacheAlone) {
  if (!at::detail::kPoolsHostMemory) GTEST_SKIP() << "sanitizer builds bypass the pools";
  // Memory that the system gives anew is zero.
  at::full({1 << 20}, 7.0);
  Session(circle()).run(points(3));
  EXPECT_EQ(at::empty({1 << 20}).const_data_ptr<float>()[1000], 7);
}

TEST(Session, PlansBesideAnotherTracer) {
  const at::Tensor input = points(3);
  const auto wanted = expected(input);
  const auto registration = at::register_fallback(
      at::DispatchKey::Tracer, [](const at::Operator&, at::Stack&) { at::fail("traced"); });
  std::vector<at::Tensor> results;
  {
    const at::TracerGuard guard;
    results = Session(circle()).run(input);
  }
  EXPECT_EQ(values(results[0]), wanted);
}

TEST(Session, AnObserverMayCallOperatorsAndEndTheRun) {
  struct Busy : at::runtime::Observer {
    virtual ~Busy() = default;
    void before_step(size_t /*step*/) override { at::sort(at::randn({40, 3000})); }
    void after_step(size_t step) override { at::check(step != stops_at, "stopped"); }
    size_t stops_at = 0;
  } observer;
  Session session(circle());
  session.set_observer(&observer);
  EXPECT_TRUE(fails_with("stopped", [&] { session.run(points(50)); }));
  observer.stops_at = 100;
  for (int i = 0; i < 2; ++i) EXPECT_EQ(values(session.run(points(50))[0]), expected(points(50)));
}

TEST(Program, RefusesAnUnknownPass) {
  EXPECT_TRUE(fails_with<at::ValueError>(
      "pack_weights", [] { circle({.max_plans = 1, .disabled_passes = {"packing"}}); }));
}

}  // namespace
