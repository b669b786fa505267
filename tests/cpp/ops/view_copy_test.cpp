#include <aten_mini/CPUFunctions.h>
#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/registry.h>

#include "helpers.h"

namespace {

using namespace helpers;
using Tensors = std::vector<at::Tensor>;

TEST(ViewCopy, IsContiguousAndSharesNothing) {
  const at::Tensor a = counting({2, 3});
  for (const at::Tensor& copy : {at::t_copy(a), at::alias_copy(a), at::view_copy(a.t(), {6}),
                                 at::expand_copy(a, {2, 2, 3}), at::unbind_copy(a, 1)[2]}) {
    EXPECT_TRUE(copy.is_contiguous());
    EXPECT_FALSE(copy.is_alias_of(a));
  }
}

TEST(ViewCopy, OutWritesStraightIntoTheDestination) {
  const at::Tensor a = counting({2, 3});
  at::Tensor out = at::empty({3, 4}).slice(1, 0, 4, 2);
  const Tensors halves = {at::empty({1, 3}), at::empty({1, 3})};
  const at::ActivityScope activity;
  at::t_copy_out(out, a);
  at::cpu::split_copy_out(halves, a, 1);
  EXPECT_EQ(activity.allocations(), 0);
  EXPECT_EQ(values(out), (Values{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(values(halves[1]), (Values{3, 4, 5}));
}

TEST(ViewCopy, AListOutputReturnsNothing) {
  const Tensors outs = {at::empty({0}), at::empty({0})};
  static_assert(std::is_void_v<decltype(at::unbind_copy_out(outs, outs[0]))>);
  static_assert(std::is_void_v<decltype(at::cpu::split_copy_outf(outs[0], 1, 0, outs))>);
  at::Stack stack = {counting({3}), Shape{1, 2}, 0, outs};
  at::get_operator("aten::split_with_sizes_copy.out").call_boxed(stack);
  EXPECT_TRUE(stack.empty());
  EXPECT_EQ(values(outs[1]), (Values{1, 2}));

  const Tensors metas = {at::empty({0}, at::kMeta), at::empty({0}, at::kMeta)};
  at::unbind_copy_out(metas, at::empty({2, 5}, at::kMeta));
  EXPECT_EQ(metas[1].sizes().vec(), Shape{5});
}

TEST(ViewCopy, AListIsCheckedWholeBeforeAnyEntryChanges) {
  const Tensors outs = {at::empty({0}), at::empty({0}, at::kLong)};
  EXPECT_TRUE(fails_with("cannot be cast", [&] { at::unbind_copy_out(outs, counting({2, 2})); }));
  EXPECT_TRUE(fails_with("must hold 3", [&] { at::unbind_copy_out(outs, counting({3, 2})); }));
  EXPECT_EQ(outs[0].numel(), 0);
}

TEST(ViewCopy, AListMayBeTheInputsOwnPieces) {
  const at::Tensor a = counting({2, 2});
  at::unbind_copy_out({a[1], a[0]}, a);
  EXPECT_EQ(values(a), (Values{2, 3, 0, 1}));
}

}  // namespace
