#include <cstring>

#include <aten_mini/core/scratch_space.h>

#include "helpers.h"

namespace {

using at::detail::ScratchBlock;
using at::detail::ScratchSize;
using at::detail::ScratchSpace;

/// Holds 100 bytes throughout and 1000 in each task. Counts the blocks that lie in `memory`.
int count_blocks_inside(const std::vector<char>& memory) {
  std::atomic<int> inside = 0;
  const auto note = [&](const ScratchBlock& block) {
    const auto offset =
        reinterpret_cast<uintptr_t>(block.data()) - reinterpret_cast<uintptr_t>(memory.data());
    inside += offset < memory.size() ? 1 : 0;
  };
  const ScratchBlock outer(100);
  note(outer);
  std::memset(outer.data(), 1, 100);
  at::parallel_for(0, 64, 1, [&](int64_t first, int64_t last) {
    for (int64_t i = first; i < last; ++i) {
      const ScratchBlock block(1000);
      note(block);
      const std::string mine(1000, static_cast<char>(2 + i));
      std::memcpy(block.data(), mine.data(), mine.size());
      EXPECT_EQ(std::string(static_cast<char*>(block.data()), 1000), mine);
    }
  });
  EXPECT_EQ(std::string(static_cast<char*>(outer.data()), 100), std::string(100, 1));
  return inside;
}

TEST(ScratchSpace, LearnsWhatAnImplNeedsAndThenServesAllOfIt) {
  ScratchSpace space;
  const ScratchSize nothing;
  space.lend(nullptr, nothing);
  EXPECT_EQ(count_blocks_inside({}), 0);
  ASSERT_TRUE(space.fell_short());
  const ScratchSize need = space.take_need();
  // The impl's own stack has room for a task too.
  EXPECT_EQ(need.total(), 128 + 1024 * (1 + at::get_num_threads()));

  std::vector<char> memory(need.total());
  space.lend(memory.data(), need);
  EXPECT_EQ(count_blocks_inside(memory), 65);
  EXPECT_FALSE(space.fell_short());
}

}  // namespace
