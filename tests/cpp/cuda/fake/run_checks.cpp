// Models on the fake runtime, and products without cuBLAS.

#include <dlfcn.h>

#include <filesystem>
#include <thread>

#include <aten_mini/c_api.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/runtime/session.h>

#include "../../helpers.h"
#include "fake_runtime.h"

namespace at {
namespace {

using fake_cuda::counts;
using helpers::fails_with;
using helpers::Values;
using helpers::values;
using runtime::Program;
using runtime::Session;

constexpr const char* kCircle = ATEN_MINI_SOURCE_DIR "/examples/circle.pt2";
constexpr const char* kCounter = ATEN_MINI_SOURCE_DIR "/tests/cpp/runtime/counter.pt2";

Tensor points(int64_t count) { return linspace(-2, 2, 2 * count).view({count, 2}); }

bool is_right(const Tensor& result, const Tensor& input) {
  static const Program on_cpu = Program::load(kCircle);
  return allclose(result.cpu(), Session(on_cpu).run({input.cpu()})[0], 1e-4, 1e-6);
}

TEST(CudaRuns, AWarmRunIsOneLaunchAndWaitsForNothing) {
  {
    Session session(Program::load(kCircle, {.device = Device(kCUDA, 1)}));
    Tensor inputs[] = {points(5).to(Device(kCUDA, 1)), points(9).to(Device(kCUDA, 1))};
    const Tensor outputs[] = {empty({5}, inputs[0].device()), empty({9}, inputs[0].device())};
    for (int i = 0; i < 6; ++i) session.run({inputs[i % 2]}, {outputs[i % 2]});
    for (Tensor& input : inputs) input.mul_(0.5);
    const fake_cuda::Counts before = counts();
    for (int i = 0; i < 2; ++i) session.run({inputs[i]}, {outputs[i]});
    EXPECT_EQ(counts().graph_launches, before.graph_launches + 2);
    EXPECT_EQ(std::tuple(counts().launches, counts().allocations, counts().waits),
              std::tuple(before.launches, before.allocations, before.waits));
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(is_right(outputs[i], inputs[i]));
  }
  EXPECT_EQ(std::pair(counts().live_graphs, counts().live_events), std::pair(0, 0));
  EXPECT_EQ(cuda::memory_allocated(Device(kCUDA, 1)), 0);
}

TEST(CudaRuns, ASpoiltRecordingCostsOnlySpeed) {
  Session session(Program::load(kCircle, {.device = kCUDA}));
  const Tensor input = points(5).to(kCUDA);
  Tensor output = empty({5}, kCUDA);
  fake_cuda::spoil_next_recording();
  const int before = counts().graph_launches;
  for (int i = 0; i < 3; ++i) {
    session.run({input}, {output.zero_()});
    EXPECT_TRUE(is_right(output, input));
  }
  EXPECT_EQ(counts().graph_launches, before);
}

TEST(CudaRuns, RunsOnSeveralStreamsTakeTurnsWithTheState) {
  Session session(Program::load(kCounter, {.device = kCUDA}));
  const Tensor start = session.state()[0].cpu();
  const Tensor one = ones_like(start).to(kCUDA);
  cuda::synchronize();
  for (int i = 0; i < 5; ++i) {
    const cuda::StreamGuard guard(cuda::Stream::from_pool());
    session.run({one});
  }
  EXPECT_EQ(values(session.state()[0]), values(start + 5));
}

TEST(CudaRuns, ThreadsRecordAndRunSideBySide) {
  const Program program = Program::load(kCircle, {.device = kCUDA});
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int64_t count = 2; count < 5; ++count) {
    threads.emplace_back([&program, count] {
      const cuda::StreamGuard guard(cuda::Stream::from_pool());
      Session session(program);
      for (int64_t i = 0; i < 12; ++i) {
        const Tensor input = points(count + i / 4).to(kCUDA);
        EXPECT_TRUE(is_right(session.run({input})[0], input));
        if (i % 4 == 3) cuda::empty_cache();
      }
    });
  }
}

TEST(CudaRuns, FromCWithTensorsOnTheDeviceOrTheHost) {
  aten_mini_options* options = nullptr;
  aten_mini_model* model = nullptr;
  ASSERT_EQ(aten_mini_options_new(&options), ATEN_MINI_OK);
  ASSERT_EQ(aten_mini_options_set(options, "device", "cuda"), ATEN_MINI_OK);
  ASSERT_EQ(aten_mini_load(kCircle, options, &model), ATEN_MINI_OK);
  const Tensor input = points(4).to(kCUDA);
  const Tensor output = empty({4}, kCUDA);
  cuda::synchronize();
  const cuda::Stream side = cuda::Stream::from_pool();
  aten_mini_tensor tensor = {input.raw_data(), 2, 0, 2, 2, 32, 1, input.sizes().data(), nullptr, 0};
  ASSERT_EQ(aten_mini_set_stream(model, side.handle()), ATEN_MINI_OK);
  ASSERT_EQ(aten_mini_set(model, ATEN_MINI_INPUT, 0, &tensor), ATEN_MINI_OK);
  ASSERT_EQ(aten_mini_run(model), ATEN_MINI_OK);
  ASSERT_EQ(aten_mini_get(model, ATEN_MINI_OUTPUT, 0, &tensor), ATEN_MINI_OK);
  EXPECT_TRUE(tensor.device_type == 1 && is_right(from_blob(tensor.data, {4}), input));

  tensor = {output.raw_data(), 2, 1, 1, 2, 32, 1, output.sizes().data(), nullptr, 0};
  EXPECT_EQ(aten_mini_set(model, ATEN_MINI_OUTPUT, 0, &tensor), ATEN_MINI_INVALID_ARGUMENT);
  tensor.device_id = 0;
  ASSERT_EQ(aten_mini_set(model, ATEN_MINI_OUTPUT, 0, &tensor), ATEN_MINI_OK);
  ASSERT_EQ(aten_mini_run(model), ATEN_MINI_OK);
  side.synchronize();
  EXPECT_TRUE(is_right(output, input));
  aten_mini_model_free(model);
  aten_mini_options_free(options);
}

TEST(WithoutCublas, AProductSaysSoAndAllElseWorks) {
  if (dlopen("libcublas.so.13", RTLD_LAZY) != nullptr ||
      dlopen("libcublas.so.12", RTLD_LAZY) != nullptr || std::getenv("CUDA_HOME") != nullptr ||
      std::filesystem::exists("/usr/local/cuda/lib64/libcublas.so")) {
    GTEST_SKIP() << "this machine has cuBLAS";
  }
  const Tensor x = linspace(-1, 1, 2 * 9 * 5 * 5).view({2, 9, 5, 5});
  const Tensor on_device = x.to(kCUDA);
  EXPECT_TRUE(fails_with("needs cuBLAS", [&] { matmul(on_device, on_device); }));
  EXPECT_TRUE(
      allclose(conv2d(on_device, on_device, {}, 1, 2).cpu(), conv2d(x, x, {}, 1, 2), 1e-4, 1e-5));
  EXPECT_TRUE(allclose(scaled_dot_product_attention(on_device, on_device, on_device).cpu(),
                       scaled_dot_product_attention(x, x, x), 1e-4, 1e-6));
}

}  // namespace
}  // namespace at
