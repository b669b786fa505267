#include <aten_mini/CPUFunctions.h>

#include "helpers.h"

namespace {

using namespace helpers;

TEST(OutputPolicy, AnOutputOfTheRightShapeIsWrittenThroughItsStrides) {
  const at::Tensor buffer = at::full({6}, -1.0);
  at::Tensor out = buffer.slice(0, 0, 6, 2);
  at::add_out(out, counting({3}), counting({3}));
  EXPECT_EQ(values(buffer), (Values{0, -1, 2, -1, 4, -1}));
}

TEST(OutputPolicy, ExactStridesAreServedThroughATemporary) {
  const at::Tensor buffer = at::full({6}, -1.0);
  at::Tensor out = buffer.slice(0, 0, 6, 2);
  at::arange_out(out, 3);
  EXPECT_EQ(values(buffer), (Values{0, -1, 1, -1, 2, -1}));
}

TEST(OutputPolicy, OnlyAnOutputWithElementsIsResizedWithAWarning) {
  const Warnings warnings;
  at::Tensor out = at::empty({0});
  at::mul_out(out, counting({2}), counting({2}));
  EXPECT_TRUE(Warnings::seen().empty());
  at::mul_out(out, counting({3}), counting({3}));
  ASSERT_EQ(Warnings::seen().size(), 1U);
  EXPECT_TRUE(Warnings::seen()[0].starts_with("mul: out had shape [2] and was resized to [3]"));
  EXPECT_EQ(values(out), (Values{0, 1, 4}));
}

TEST(OutputPolicy, AWarningThatThrowsChangesNothing) {
  const auto previous = at::set_warning_handler([](const char* text) { at::fail(text); });
  at::Tensor out = at::ones({2});
  EXPECT_THROW(at::mul_out(out, counting({3}), counting({3})), at::Error);
  at::set_warning_handler(previous);
  EXPECT_EQ(values(out), (Values{1, 1}));
}

TEST(OutputPolicy, ReuseResizesSilentlyAndKeepsItsCapacity) {
  const Warnings warnings;
  const at::Tensor a = counting({8});
  at::Tensor out = at::empty({8});
  const void* address = out.data_ptr();
  const at::ActivityScope activity;
  for (const int64_t length : {3, 8, 5}) {
    at::cpu::reuse::add_out(out, a.narrow(0, 0, length), a.narrow(0, 0, length));
    EXPECT_EQ(out.numel(), length);
  }
  EXPECT_EQ(out.data_ptr(), address);
  EXPECT_EQ(activity.allocations(), 0);
  EXPECT_TRUE(Warnings::seen().empty());
}

TEST(OutputPolicy, AResizeThatWouldHitNeighboursIsRefused) {
  const at::Tensor buffer = at::zeros({8});
  at::Tensor out = buffer.narrow(0, 0, 0);
  EXPECT_TRUE(fails_with("shares its storage", [&] { at::ones_out(out, {2}); }));
  EXPECT_EQ(buffer.sum().item<int>(), 0);

  at::Tensor small = at::ones({1});
  EXPECT_TRUE(fails_with("also an input", [&] { at::add_out(small, small, at::ones({3})); }));
}

TEST(OutputPolicy, ARefusedCallChangesNothing) {
  at::Tensor out = at::ones({2}, at::kLong);
  EXPECT_TRUE(fails_with("cannot be cast to int64",
                         [&] { at::add_out(out, counting({5}), counting({5})); }));
  EXPECT_EQ(values(out), (Values{1, 1}));
  at::Tensor meta = at::empty({0}, at::kMeta);
  EXPECT_TRUE(fails_with("out must be on cpu", [&] { at::hardswish_out(meta, counting({5})); }));
  EXPECT_EQ(meta.numel(), 0);
}

TEST(OutputPolicy, InplaceKeepsShapeAndDtype) {
  EXPECT_TRUE(fails_with("add_: self has shape [1]", [] { at::ones({1}).add_(at::ones({3})); }));
  EXPECT_TRUE(fails_with("cannot be cast", [] { at::ones({1}, at::kInt).div_(2); }));
  EXPECT_EQ(at::ones({1}).add_(at::ones({1}, at::kDouble)).dtype(), at::kFloat);
}

TEST(OutputPolicy, AnExpandedOutputTakesOnlyAUniformValue) {
  const at::Tensor expanded = at::zeros({1}).expand({4});
  EXPECT_TRUE(fails_with("several indices", [&] { expanded.add_(1); }));
  EXPECT_EQ(values(expanded.fill_(7)), (Values{7, 7, 7, 7}));
}

TEST(OutputPolicy, DenseOverlapIsRefusedOnMetaToo) {
  for (const at::DeviceType device : {at::kCPU, at::kMeta}) {
    const at::Tensor a = at::zeros({4, 4}, device);
    EXPECT_TRUE(fails_with("share some", [&] { a.slice(0, 1).add_(a.slice(0, 0, 3)); }));
    EXPECT_TRUE(fails_with("share some", [&] { a.add_(a.t()); }));
    EXPECT_NO_THROW(a.slice(0, 2).add_(a.slice(0, 0, 2)));
  }
}

TEST(OutputPolicy, OtherOverlapActsAsIfTheInputWereCopied) {
  const at::Tensor a = at::ones({2, 4});
  a.slice(1, 1).add_(a.slice(1, 0, 3));
  EXPECT_EQ(values(a), (Values{1, 2, 2, 2, 1, 2, 2, 2}));

  std::vector<float> data(100, 1);
  at::from_blob(data.data() + 1, {99}).add_(at::from_blob(data.data(), {99}));
  EXPECT_EQ(data[99], 2);

  const at::Tensor b = counting({3});
  EXPECT_EQ(values(b.fill_(b[1])), (Values{1, 1, 1}));
}

TEST(OutputPolicy, ReadOnlyMemoryStaysSoThroughViews) {
  static constexpr float kData[] = {1, 2};
  const at::Storage storage = at::Storage::borrow(const_cast<float*>(kData), sizeof(kData),
                                                  at::kCPU, nullptr, nullptr, /*read_only=*/true);
  const at::Tensor tensor(at::tensor_from_storage(storage, at::kFloat, {2}, {1}));
  EXPECT_EQ(tensor.sum().item<int>(), 3);
  EXPECT_TRUE(fails_with("read-only", [&] { tensor[0].zero_(); }));
}

TEST(OutputPolicy, MetaTakesAnySizeThatFits) {
  const at::Tensor huge = at::empty({int64_t{1} << 30, int64_t{1} << 30}, at::kMeta);
  EXPECT_EQ((huge + huge[0]).numel(), int64_t{1} << 60);
  EXPECT_TRUE(fails_with("overflow", [&] { huge.to(at::kDouble); }));
  EXPECT_THROW(at::empty({int64_t{1} << 60}), at::OutOfMemoryError);
}

}  // namespace
