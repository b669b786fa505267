#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "helpers.h"

namespace {

using namespace helpers;
using Names = std::vector<std::string>;

Names kernels(const at::ActivityScope& activity) {
  Names names;
  for (const at::ActivityScope::Kernel& kernel : activity.kernels())
    names.emplace_back(kernel.name);
  return names;
}

/// Within two ulp of the largest term, which is the stated difference from our own kernel.
void expect_hardswish(const at::Tensor& result, const Values& inputs) {
  const Values got = values(result);
  ASSERT_EQ(got.size(), inputs.size());
  for (size_t i = 0; i < got.size(); ++i) {
    const double x = inputs[i];
    ASSERT_NEAR(got[i], x * std::clamp(x + 3, 0.0, 6.0) / 6, 0x1p-22 * std::abs(x)) << x;
  }
}

at::Tensor sample(at::IntArrayRef shape) { return at::normal(0, 3, shape, at::make_generator(1)); }

TEST(Hardswish, RunsOnXnnpackOnlyInFloat32AndIfBuiltSo) {
  const at::Tensor x = sample({9});
  const at::Tensor wide = x.to(at::kDouble);
  const at::ActivityScope activity;
  at::hardswish(wide);
  at::hardswish(x);
  Names expected = {"hardswish", "hardswish"};
  if (at::has_xnnpack()) expected.emplace_back("xnnpack::hardswish");
  EXPECT_EQ(kernels(activity), expected);
}

class Xnnpack : public testing::Test {
  void SetUp() override {
    if (!at::has_xnnpack()) GTEST_SKIP() << "needs a build with ATEN_MINI_XNNPACK=ON";
  }
};

TEST_F(Xnnpack, DenseInputsCostNoCopyInAnyForm) {
  for (const auto format : {at::MemoryFormat::Contiguous, at::MemoryFormat::ChannelsLast}) {
    at::Tensor x = sample({3, 5, 71, 67}).contiguous(format);
    const Values inputs = values(x);
    at::Tensor out = at::empty_like(x);
    at::Tensor result;
    {
      const at::ActivityScope activity;
      result = at::hardswish(x);
      at::hardswish_out(out, x);
      at::hardswish_(x);
      EXPECT_EQ(activity.allocations(), 1);
      EXPECT_EQ(kernels(activity),
                (Names{"hardswish", "xnnpack::hardswish", "hardswish", "xnnpack::hardswish",
                       "hardswish_", "xnnpack::hardswish"}));
    }
    EXPECT_TRUE(result.is_contiguous(format));
    for (const at::Tensor& tensor : {result, out, x}) expect_hardswish(tensor, inputs);
  }
}

TEST_F(Xnnpack, StridedTensorsAreStaged) {
  const at::Tensor x = sample({300, 401}).t();
  const at::Tensor buffer = at::full({401, 600}, 9.0);
  at::Tensor out = buffer.slice(1, 0, 600, 2);
  {
    const at::ActivityScope activity;
    at::hardswish_out(out, x);
    EXPECT_EQ(kernels(activity), (Names{"hardswish", "xnnpack::hardswish_staged"}));
    EXPECT_EQ(activity.allocations(), 0);
  }
  expect_hardswish(out, values(x));
  EXPECT_EQ(values(out), values(at::hardswish(x.contiguous())));
  EXPECT_EQ(values(buffer.slice(1, 1, 600, 2)), Values(401UL * 300, 9));
}

TEST_F(Xnnpack, ForeignMemoryIsNotReadPastItsEnd) {
  const auto page = static_cast<size_t>(getpagesize());
  auto* pages = static_cast<char*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_NONE), 0);
  for (int64_t count = 1; count < 40; ++count) {
    const at::Tensor x = at::from_blob(pages + page - count * sizeof(float), {count});
    x.copy_(sample({count}));
    const at::ActivityScope activity;
    const at::Tensor result = at::hardswish(x);
    EXPECT_EQ(kernels(activity).back(), "xnnpack::hardswish_staged");
    expect_hardswish(result, values(x));
  }
  munmap(pages, 2 * page);
}

}  // namespace
