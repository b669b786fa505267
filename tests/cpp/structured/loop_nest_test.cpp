#include <aten_mini/structured/loop_nest.h>

#include "helpers.h"

namespace {

using namespace helpers;

Shape sizes_of(const at::LoopNest& nest) {
  Shape sizes;
  for (int i = 0; i < nest.depth; ++i) sizes.push_back(nest.loops[i].size);
  return sizes;
}

TEST(LoopNest, OperandsOfOneLayoutShareOneLoop) {
  const at::Tensor a = at::empty({2, 3, 4, 5}).permute({3, 1, 0, 2});
  const at::Tensor b = at::empty_like(a);
  at::LoopNest nest;
  nest.build_pointwise({&a, &b});
  EXPECT_EQ(sizes_of(nest), (Shape{120}));
  nest.build_row_major({&a, &b});
  EXPECT_EQ(sizes_of(nest), (Shape{4, 2, 3, 5}));
}

TEST(LoopNest, ABroadcastOperandSplitsTheLoops) {
  const at::Tensor out = at::empty({2, 3, 1, 4});
  const at::Tensor row = at::empty({4}, at::kDouble);
  at::LoopNest nest;
  nest.build_pointwise({&out, &row});
  ASSERT_EQ(sizes_of(nest), (Shape{4, 6}));
  EXPECT_EQ(nest.loops[0].strides[1], 8);
  EXPECT_EQ(nest.loops[1].strides[1], 0);
}

TEST(LoopNest, ReducedLoopsComeFirst) {
  const at::Tensor input = at::empty({2, 3, 4, 5});
  at::LoopNest nest;
  nest.build_reduction(at::empty({2, 5}), input, 0b0110);
  ASSERT_EQ(sizes_of(nest), (Shape{12, 5, 2}));
  EXPECT_EQ(nest.reduced_depth, 1);
  EXPECT_EQ(nest.loops[0].strides[0], 0);
  EXPECT_EQ(nest.loops[2].strides[0], 20);
}

}  // namespace
