#include <gtest/gtest.h>

#include <aten_mini/core/error.h>
#include <aten_mini/ops/packed/packed.h>

namespace at {
namespace {

int64_t side_for(int64_t channels, int64_t side, int64_t kernel = 3, int64_t stride = 1,
                 int64_t dilation = 1, int64_t groups = 1) {
  return choose_tile_side({1, channels, side, side}, {channels, channels / groups, kernel, kernel},
                          {stride}, {1}, {dilation}, groups);
}

TEST(TileSide, TradesMemoryForSpeedOnlyWhereWeightsAreReused) {
  EXPECT_EQ(side_for(64, 60), 4);
  EXPECT_EQ(side_for(256, 10), 2);
  EXPECT_EQ(side_for(512, 4), 1);
}

TEST(TileSide, IsDirectWhereNoOtherIsAllowed) {
  EXPECT_EQ(side_for(8, 60), 1);
  EXPECT_EQ(side_for(64, 60, 5), 1);
  EXPECT_EQ(side_for(64, 60, 3, 2), 1);
  EXPECT_EQ(side_for(64, 60, 3, 1, 2), 1);
  EXPECT_EQ(side_for(64, 60, 3, 1, 1, 2), 1);
}

TEST(TileSide, RefusesOtherRanks) {
  EXPECT_THROW(choose_tile_side({1, 2, 3}, {2, 2, 3}, {1}, {0}, {1}, 1), Error);
}

}  // namespace
}  // namespace at
