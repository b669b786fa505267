// What threads may share. Under ThreadSanitizer these also find races that give the right result.

#include <algorithm>
#include <future>
#include <latch>
#include <set>
#include <thread>

#include <aten_mini/core/activity.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/runtime/session.h>

#include "helpers.h"

namespace {

using at::runtime::Program;
using at::runtime::Session;
using helpers::counting;
using helpers::values;
using helpers::Values;

constexpr int kThreads = 8;

/// Kernels get workers too, however few CPUs the machine has.
class Threads : public testing::Test {
 protected:
  void SetUp() override { at::set_num_threads(3); }
  void TearDown() override { at::set_num_threads(previous_); }

 private:
  int previous_ = at::get_num_threads();
};

/// Calls `body(index)` on threads that start together.
template <class F>
void on_eight_threads(const F& body) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int index = 0; index < kThreads; ++index) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      body(index);
    });
  }
}

Program load_circle() { return Program::load(ATEN_MINI_SOURCE_DIR "/examples/circle.pt2"); }

/// One result from each driver of the CPU, on an image of 8 channels.
std::vector<at::Tensor> work_on(const at::Tensor& image, const at::Tensor& filters) {
  const at::Tensor rows = image.view({-1, image.size(3)});
  return {image + image.transpose(2, 3),
          image.to(at::kHalf),
          image.sum({0, 2}),
          image.softmax(1),
          std::get<0>(at::sort(rows, 1)),
          at::matmul(rows, rows.narrow(0, 0, 40).t()),
          at::conv2d(image, filters),
          at::max_pool2d(image, {2, 2}),
          rows.index_select(0, at::arange(rows.size(0)).flip({0})),
          at::cat({image, image}, 1),
          image.cumsum(2),
          at::nonzero(image > 0),
          at::randn(image.sizes(), at::make_generator(1))};
}

TEST_F(Threads, ReadTheSameTensors) {
  // The small size takes the shortcuts, and the large one the workers.
  for (const int64_t side : {6, 96}) {
    const at::Tensor image = counting({1, 8, side, side}).sin();
    const at::Tensor filters = counting({4, 8, 3, 3}).cos();
    std::vector<at::Tensor> results[kThreads];
    on_eight_threads([&](int index) { results[index] = work_on(image, filters); });
    const std::vector<at::Tensor> expected = work_on(image, filters);
    for (const std::vector<at::Tensor>& result : results) {
      EXPECT_TRUE(std::ranges::equal(result, expected,
                                     [](const auto& a, const auto& b) { return at::equal(a, b); }));
    }
  }
}

TEST_F(Threads, TheWorkersServeEachDriver) {
  // A single caller always gets them.
  const at::Tensor image = counting({2, 8, 128, 128}).sin();
  const at::Tensor filters = counting({16, 8, 3, 3}).cos();
  const std::vector<at::Tensor> results = work_on(image, filters);
  at::set_num_threads(1);
  const std::vector<at::Tensor> expected = work_on(image, filters);
  for (size_t i = 0; i < results.size(); ++i) EXPECT_TRUE(at::equal(results[i], expected[i])) << i;
}

TEST_F(Threads, WriteTheirOwnRowsOfOneTensor) {
  const at::Tensor shared = at::zeros({kThreads, 37});
  on_eight_threads([&](int index) {
    for (int i = 0; i < 100; ++i) shared.select(0, index).add_(index);
  });
  EXPECT_EQ(values(shared), values(counting({kThreads, 1}).expand({kThreads, 37}) * 100));
}

TEST_F(Threads, FreeWhatOthersMade) {
  for (const int64_t size : {5, 100'000}) {
    std::promise<std::vector<at::Tensor>> gifts[kThreads];
    on_eight_threads([&](int index) {
      std::vector<at::Tensor> made(10);
      for (at::Tensor& tensor : made) tensor = at::full({size}, index);
      gifts[(index + 1) % kThreads].set_value(std::move(made));
      for (at::Tensor& tensor : gifts[index].get_future().get()) {
        EXPECT_EQ(tensor.select(0, -1).item<int64_t>(), (index + kThreads - 1) % kThreads);
        tensor = at::full({size}, -1);
      }
    });
  }
}

TEST_F(Threads, TheLastOwnerFreesAStorageOnce) {
  for (int round = 0; round < 20; ++round) {
    static std::atomic<int> releases;
    releases = 0;
    float data[kThreads] = {};
    std::vector<at::Tensor> owners(kThreads,
                                   at::from_blob(data, {kThreads}, [](void*) { ++releases; }));
    on_eight_threads(
        [&](int index) { std::exchange(owners[index], {}).select(0, index).fill_(1); });
    EXPECT_EQ(releases, 1);
    EXPECT_EQ(std::ranges::count(data, 1.0F), kThreads);
  }
}

TEST_F(Threads, DrawDifferentNumbersFromOneGenerator) {
  for (const at::Generator& generator : {at::make_generator(1), at::default_generator()}) {
    Values drawn[kThreads];
    on_eight_threads([&](int index) {
      for (int i = 0; i < 200; ++i) {
        drawn[index].push_back(at::rand({}, generator, at::kDouble).item<double>());
        if (i % 50 == 0) generator.get_state();
      }
    });
    std::set<double> distinct;
    for (const Values& numbers : drawn) distinct.insert(numbers.begin(), numbers.end());
    EXPECT_EQ(distinct.size(), size_t{200} * kThreads);
  }
}

TEST_F(Threads, KeepTheirErrorsAndActivityApart) {
  const at::Tensor shared = counting({3});
  on_eight_threads([&](int index) {
    const at::ActivityScope scope;
    for (int i = 0; i < index; ++i) shared.exp();
    EXPECT_EQ(scope.allocations(), index);
    const int64_t place = 1000 + index;
    EXPECT_TRUE(helpers::fails_with(std::to_string(place), [&] { shared.select(0, place); }));
  });
}

TEST_F(Threads, RunOneProgramOnOneInputAndFreeIt) {
  const at::Tensor input = counting({3000, 2}).sin();
  std::vector<Program> owners(kThreads, load_circle());
  at::Tensor results[kThreads];
  on_eight_threads([&](int index) {
    Session session(std::move(owners[index]));
    for (int i = 0; i < 3; ++i) results[index] = session.run(input)[0];
  });
  const at::Tensor expected = Session(load_circle()).run(input)[0];
  for (const at::Tensor& result : results) EXPECT_TRUE(at::equal(result, expected));
}

TEST_F(Threads, ASessionMayMoveFromThreadToThread) {
  const at::Tensor input = counting({50, 2}).sin();
  Session session(load_circle());
  const Values expected = values(session.run(input)[0]);
  for (int turn = 0; turn < kThreads; ++turn) {
    std::thread([&] { EXPECT_EQ(values(session.run(input)[0]), expected); }).join();
  }
}

}  // namespace
