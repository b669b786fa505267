#include <random>

#include <aten_mini/runtime/plan/arena.h>

#include "helpers.h"

namespace {

using Block = at::runtime::Report::Block;
using at::runtime::detail::place_blocks;

/// Like a network's: most results are soon used up, and some are kept for long.
std::vector<Block> random_lifetimes(unsigned seed, int64_t steps) {
  std::mt19937 random(seed);
  std::vector<Block> blocks;
  for (int64_t step = 0; step < steps; ++step) {
    const auto life = static_cast<int64_t>(random() % 8 == 0 ? random() % 40 : 1 + random() % 3);
    const auto nbytes = static_cast<int64_t>(64 * (1 + random() % 7) << random() % 8);
    blocks.push_back({.nbytes = nbytes, .first = step, .last = step + life});
  }
  return blocks;
}

TEST(Arena, BlocksInUseTogetherLieApartAndWasteLittle) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::vector<Block> blocks = random_lifetimes(seed, 5 + 3 * seed);
    const auto size = place_blocks(blocks);
    int64_t peak = 0;
    for (const Block& block : blocks) {
      ASSERT_LE(block.offset + block.nbytes, size.nbytes);
      int64_t live = 0;
      for (const Block& other : blocks) {
        if (other.first > block.first || other.last < block.first) continue;
        live += other.nbytes;
        ASSERT_TRUE(&other == &block || other.offset >= block.offset + block.nbytes ||
                    block.offset >= other.offset + other.nbytes);
      }
      peak = std::max(peak, live);
    }
    EXPECT_EQ(size.peak_live_bytes, peak);
    EXPECT_LE(size.nbytes * 100, peak * 115) << "seed " << seed;
  }
}

TEST(Arena, TakesManyBlocksThatAreAllInUseAtOnce) {
  constexpr int64_t kCount = 20000;
  std::vector<Block> blocks(kCount);
  for (int64_t i = 0; i < kCount; ++i) blocks[i] = {.nbytes = 64, .first = i, .last = kCount};
  EXPECT_EQ(place_blocks(blocks).nbytes, 64 * kCount);
}

TEST(Arena, RefusesASizeThatOverflows) {
  std::vector<Block> blocks(3, {.nbytes = int64_t{1} << 62});
  EXPECT_THROW(place_blocks(blocks), at::Error);
}

}  // namespace
