// The allocator, the guard and the streams, watched through the fake runtime.

#include <thread>

#include <aten_mini/core/call_context.h>
#include <aten_mini/cuda/allocator.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/indexer.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/structured/prepared_call.h>

#include "../../helpers.h"
#include "fake_runtime.h"

namespace at {
namespace {

using fake_cuda::counts;
using helpers::fails_with;
using helpers::Values;
using helpers::values;

constexpr Device kSecond(kCUDA, 1);

Tensor bytes(int64_t count) { return empty({count}, TensorOptions(kCUDA).dtype(kByte)); }

class CudaPlumbing : public testing::Test {
 protected:
  void SetUp() override {
    cuda::empty_cache();
    counts() = {};
  }
  void TearDown() override {
    fake_cuda::set_capacity(size_t{1} << 32);
    EXPECT_EQ(counts().live_events, 0);
    EXPECT_EQ(cuda::current_device(), 0);
    EXPECT_EQ(cuda::memory_allocated(), 0);
  }
};

TEST_F(CudaPlumbing, AFreedBlockServesASimilarRequest) {
  const void* first = bytes(100'000).data_ptr();
  EXPECT_EQ(bytes(100'100).data_ptr(), first);
  EXPECT_EQ(counts().allocations, 1);
  EXPECT_EQ(cuda::memory_reserved(), 106'496);
  cuda::empty_cache();
  EXPECT_EQ(counts().frees, 1);
  EXPECT_EQ(cuda::memory_reserved(), 0);
}

TEST_F(CudaPlumbing, APreparedCallRunsOnTheDeviceAndStreamOfItsContext) {
  const Tensor input = full({3}, 2.0, kSecond);
  const Tensor out = zeros({3}, kSecond);
  cuda::synchronize(kSecond);
  const void* const arguments[] = {&input, &out};
  const detail::PreparedCall call(get_operator("aten::neg.out"), arguments);
  EXPECT_TRUE(call.can_run_on(kSecond));
  EXPECT_FALSE(call.can_run_on(kCPU));

  const cuda::Stream side = cuda::Stream::from_pool(kSecond);
  counts() = {};
  call.run(detail::CallContext(kSecond, 0, side.handle()));
  EXPECT_EQ(counts().launches_on[1], 1);
  EXPECT_EQ(values(out), Values(3, 0));
  side.synchronize();
  EXPECT_EQ(values(out), Values(3, -2));
}

TEST_F(CudaPlumbing, ABlockStaysWithItsStream) {
  const void* first = bytes(1000).data_ptr();
  const cuda::StreamGuard guard(cuda::Stream::from_pool());
  EXPECT_NE(bytes(1000).data_ptr(), first);
}

TEST_F(CudaPlumbing, TheCacheIsReleasedBeforeMemoryRunsOut) {
  fake_cuda::set_capacity(1'000'000);
  ones({150'000}, kCUDA);
  const Tensor kept = bytes(999'999);  // which fits only without rounding
  EXPECT_EQ(counts().frees, 1);
  EXPECT_TRUE(fails_with<OutOfMemoryError>("cuda:0 is out of memory: 5000", [] { bytes(5000); }));
}

TEST_F(CudaPlumbing, ARecordedStreamDelaysReuse) {
  const cuda::Stream side = cuda::Stream::from_pool();
  Tensor doubled;
  {
    const Tensor source = ones({3}, kCUDA);
    side.wait_stream(cuda::current_stream());
    const cuda::StreamGuard guard(side);
    doubled = source + source;
    cuda::record_stream(source, side);
  }
  EXPECT_EQ(values(zeros({3}, kCUDA)), Values({0, 0, 0}));
  side.synchronize();
  EXPECT_EQ(values(doubled), Values({2, 2, 2}));
}

TEST_F(CudaPlumbing, EachThreadsOwnStreamHasItsOwnBlocks) {
  const auto allocate = [] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): cudaStreamPerThread
    const cuda::StreamGuard guard(cuda::Stream(reinterpret_cast<void*>(2)));
    return bytes(1000).data_ptr();
  };
  const void* first = allocate();
  EXPECT_EQ(allocate(), first);
  std::thread([&] { EXPECT_NE(allocate(), first); }).join();
}

TEST_F(CudaPlumbing, LentMemoryWaitsForAStreamThatWeCannotFollow) {
  const cuda::Stream side = cuda::Stream::from_pool();
  Tensor doubled;
  for (int round = 0; round < 1000; ++round) {
    {
      const Tensor source = full({3}, round, TensorOptions(kCUDA).dtype(kFloat));
      side.wait_stream(cuda::current_stream());
      detail::gpu::note_foreign_use(source);
      const cuda::StreamGuard guard(side);
      doubled = source + source;
    }
    zeros({3}, kCUDA).cpu();
    side.synchronize();
    ASSERT_EQ(values(doubled), Values(3, 2 * round));
  }
  EXPECT_LT(counts().allocations, 300);
}

TEST(CudaContexts, ADeviceThatIsNotUsedGetsNone) {
  if (fake_cuda::has_context(0)) GTEST_SKIP() << "it needs a process of its own";
  const Tensor x = ones({3}, kSecond);
  EXPECT_EQ(values(x + x), Values(3, 2));
  EXPECT_EQ(cuda::current_device(), 0);
  EXPECT_FALSE(fake_cuda::has_context(0));
  EXPECT_EQ(ones({3}, kCUDA).device(), Device(kCUDA, 0));
  EXPECT_EQ(counts().launches_on[0], 1);
}

TEST_F(CudaPlumbing, AKernelRunsOnItsTensorsDevice) {
  const Tensor x = ones({3}, kSecond);
  EXPECT_EQ((x + x).device(), kSecond);
  EXPECT_EQ(counts().launches_on[0], 0);
  EXPECT_EQ(counts().launches_on[1], 2);
  EXPECT_TRUE(fails_with("must be on cuda:1", [&] { x + ones({3}, kCUDA); }));
  EXPECT_TRUE(fails_with("there is no device cuda:2", [] { ones({3}, Device(kCUDA, 2)); }));
}

TEST_F(CudaPlumbing, ACopyBetweenDevicesWaitsBothWays) {
  Tensor source = arange(6, TensorOptions(kCUDA)).view({2, 3});
  const Tensor dense = source.to(kSecond);
  const Tensor strided = source.slice(1, 0, 3, 2).to(kSecond, kDouble);
  source.fill_(9);
  cuda::synchronize();
  EXPECT_EQ(values(dense), Values({0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(values(strided), Values({0, 2, 3, 5}));
}

TEST_F(CudaPlumbing, AFailedLaunchNamesItsOperatorAndRestoresTheDevice) {
  const Tensor x = ones({3}, kSecond);
  fake_cuda::refuse_next_launch();
  EXPECT_TRUE(fails_with("mul: cudaLaunchKernel failed", [&] { mul(x, x); }));
}

TEST_F(CudaPlumbing, APointwiseCallWithANumberIsOneLaunch) {
  const Tensor x = empty({1001}, kCUDA);
  add(x, ones({}));
  EXPECT_EQ(counts().launches, 1);
  EXPECT_EQ(counts().allocations, 2);
}

TEST(CudaIndexer, DividesExactlyUpToTheLargestPosition) {
  constexpr int64_t k31 = int64_t{1} << 31;
  const int64_t edges[] = {1, 2, 3, 7, 641, k31 - 1, k31, 2 * k31 + 1, k31 * k31 + 1, INT64_MAX};
  for (const int64_t size : edges) {
    detail::gpu::Indexer<2> indexer;
    const int64_t inner[] = {1, 0};
    const int64_t outer[] = {0, 1};
    indexer.add_loop(size, inner);
    indexer.add_loop(INT64_MAX, outer);
    for (const int64_t edge : edges) {
      for (const int64_t position : {edge - 1, edge, edge / size * size}) {
        int64_t offsets[2];
        indexer.locate(position, offsets);
        EXPECT_EQ(offsets[0], position % size);
        EXPECT_EQ(offsets[1], position / size);
      }
    }
  }
}

}  // namespace
}  // namespace at
