#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <thread>
#include <vector>

#include <aten_mini/core/error.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/host_memory.h>

namespace at::detail {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

TEST(HostMemory, LiveBlocksAreAlignedAndDisjoint) {
  std::vector<size_t> sizes = {0};
  for (size_t size = 1; size <= 4 * kMiB; size += size / 4 + 1) sizes.push_back(size);
  for (size_t size = 64; size <= 4 * kMiB; size *= 2) sizes.insert(sizes.end(), {size, size + 1});

  for (int round = 0; round < 2; ++round) {  // the second gets recycled blocks
    std::vector<uint8_t*> blocks;
    for (const size_t size : sizes) {
      auto* block = static_cast<uint8_t*>(allocate_host(size));
      EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % kHostAlignment, 0U) << size;
      std::memset(block, static_cast<uint8_t>(blocks.size()), size);
      blocks.push_back(block);
    }
    for (size_t i = 0; i < sizes.size(); ++i) {
      EXPECT_EQ(std::count(blocks[i], blocks[i] + sizes[i], static_cast<uint8_t>(i)), sizes[i]);
      free_host(blocks[i], sizes[i]);
    }
    std::reverse(sizes.begin(), sizes.end());
  }
}

TEST(HostMemory, AFreedBlockIsReused) {
  if (!kPoolsHostMemory) GTEST_SKIP() << "sanitizer builds bypass the pools";
  for (const size_t size : {size_t{130}, size_t{5000}, kMiB, 5 * kMiB}) {
    void* first = allocate_host(size);
    free_host(first, size);
    void* second = allocate_host(size);
    EXPECT_EQ(first, second) << size;
    free_host(second, size);
  }
}

/// Whether the next block of this size is a used one. A new mapping reads as zero.
bool comes_back_marked(size_t size) {
  auto* block = static_cast<char*>(allocate_host(size));
  const bool is_marked = block[0] == 1;
  block[0] = 1;
  free_host(block, size);
  return is_marked;
}

TEST(HostMemory, TheCacheCanBeEmptiedAndIsBounded) {
  if (!kPoolsHostMemory) GTEST_SKIP() << "sanitizer builds bypass the pools";
  empty_host_cache();
  EXPECT_FALSE(comes_back_marked(4 * kMiB));
  EXPECT_TRUE(comes_back_marked(4 * kMiB));
  empty_host_cache();
  EXPECT_FALSE(comes_back_marked(4 * kMiB));

  EXPECT_FALSE(comes_back_marked(640 * kMiB));
  EXPECT_FALSE(comes_back_marked(640 * kMiB));
}

TEST(HostMemory, AnImpossibleSizeRaises) {
  EXPECT_THROW(allocate_host(size_t{1} << 60), OutOfMemoryError);
  EXPECT_THROW(allocate_host(SIZE_MAX), OutOfMemoryError);
}

TEST(HostMemory, BlocksOutliveTheirThread) {
  std::vector<int*> blocks(1000);
  std::thread([&] {
    for (size_t i = 0; i < blocks.size(); ++i) blocks[i] = new (allocate_host(100)) int(i);
  }).join();
  for (size_t i = 0; i < blocks.size(); ++i) {
    EXPECT_EQ(*blocks[i], i);
    free_host(blocks[i], 100);
  }
}

TEST(HostMemory, WorksAfterTheThreadsPoolIsGone) {
  static bool finished;
  struct LateUser {
    ~LateUser() {
      free_host(block, 100);
      free_host(allocate_host(100), 100);
      finished = true;
    }
    void* block = nullptr;
  };
  std::thread([] {
    thread_local LateUser user;  // made before the pool, so destroyed after it
    user.block = allocate_host(100);
  }).join();
  EXPECT_TRUE(finished);
}

TEST(HostMemory, AChildCanAllocateWhateverOtherThreadsWereDoing) {
  if (!kPoolsHostMemory) GTEST_SKIP() << "a sanitizer's own allocator is not safe to fork";
  std::atomic<bool> stop = false;
  std::thread churn([&] {
    while (!stop) free_host(allocate_host(kMiB), kMiB);
  });
  for (int i = 0; i < 20; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      free_host(allocate_host(kMiB), kMiB);
      _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  stop = true;
  churn.join();
}

}  // namespace
}  // namespace at::detail
