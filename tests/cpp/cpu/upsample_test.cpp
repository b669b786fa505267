#include <optional>

#include "samples.h"

namespace at::samples {
namespace {

struct Case {
  int64_t source(int64_t output) const {
    const float step = scale.has_value() ? static_cast<float>(1 / *scale)
                                         : static_cast<float>(from) / static_cast<float>(to);
    return std::min(static_cast<int64_t>(static_cast<float>(output) * step), from - 1);
  }

  int64_t from;
  int64_t to;
  std::optional<double> scale = std::nullopt;
};

// Each step is exact in float32, so that all dtypes agree on the indices.
const Case kCases[] = {{1, 1},      {1, 70},      {4, 4, 2.0}, {4, 8, 4.0}, {20, 40},
                       {21, 84},    {33, 88},     {90, 60},    {64, 16},    {40, 90, 1.0},
                       {700, 2800}, {2500, 2000}, {3, 12288},  {1100, 1100}};

TEST(CpuUpsample, EveryScaleLayoutAndElementSize) {
  const Threads threads(3);
  for (const Case& c : kCases) {
    for (const ScalarType dtype : {kByte, kBFloat16, kFloat, kDouble}) {
      for (const Arrangement arrangement : kArrangements) {
        const Tensor input = random({2, 3, c.from}, dtype, arrangement);
        const std::vector<double> elements = values(input);
        std::vector<double> expected;
        for (int64_t row = 0; row < 6; ++row) {
          for (int64_t i = 0; i < c.to; ++i)
            expected.push_back(elements[row * c.from + c.source(i)]);
        }
        Tensor out = guarded({2, 3, c.to}, dtype);
        EXPECT_TRUE(holds(upsample_nearest1d_out(out, input, c.to, c.scale), expected)) << c.from;
      }
    }
  }
}

TEST(CpuUpsample, BackwardSumsOverTheSameIndices) {
  const Threads threads(3);
  for (const Case& c : kCases) {
    for (const ScalarType dtype : {kHalf, kFloat, kDouble}) {
      for (const Arrangement arrangement : kArrangements) {
        const Tensor grad = random({2, 3, c.to}, dtype, arrangement);
        const std::vector<double> elements = values(grad);
        std::vector<double> expected(6 * c.from);
        for (int64_t i = 0; i < 6 * c.to; ++i) {
          expected[i / c.to * c.from + c.source(i % c.to)] += elements[i];
        }
        if (dtype == kHalf)
          std::ranges::transform(expected, expected.begin(),
                                 [](double x) { return convert<double>(convert<Half>(x)); });
        Tensor out = guarded({2, 3, c.from}, dtype);
        upsample_nearest1d_backward_out(out, grad, c.to, {2, 3, c.from}, c.scale);
        EXPECT_TRUE(holds(out, expected)) << " from " << c.to;
      }
    }
  }
}

TEST(CpuUpsample, AnOutputBeyondTheCache) {
  const Tensor input = random({1, 700, 1501}, kDouble);
  std::vector<double> expected;
  for (const double value : values(input)) expected.insert(expected.end(), 2, value);
  Tensor out = guarded({1, 700, 3002}, kDouble);
  EXPECT_TRUE(holds(upsample_nearest1d_out(out, input, 3002), expected));
}

TEST(CpuUpsample, ExtremeScalesStayInBounds) {
  const Tensor input = tensor_of<float>({1, 2, 3}).view({1, 1, 3});
  EXPECT_TRUE(identical(values(upsample_nearest1d(input, 3, std::optional(1e-320))), {1, 3, 3}));
  EXPECT_TRUE(identical(values(upsample_nearest1d(input, 3, std::optional(HUGE_VAL))), {1, 1, 1}));
  EXPECT_TRUE(identical(values(upsample_nearest1d(input, 3, std::optional(-1.0))), {1, 2, 3}));
}

TEST(CpuUpsample, RefusesBadArguments) {
  const Tensor input = ones({1, 2, 3});
  EXPECT_THROW(upsample_nearest1d(ones({4, 5}), 4), Error);
  EXPECT_THROW(upsample_nearest1d(ones({1, 0, 3}), 4), Error);
  EXPECT_THROW(upsample_nearest1d(input, 0), Error);
  EXPECT_THROW(upsample_nearest1d(input.to(kInt), 4), NotImplementedError);
  EXPECT_THROW(upsample_nearest1d_backward(input, 4, {1, 2, 2}), Error);
  EXPECT_EQ(upsample_nearest1d(ones({0, 2, 3}), 4).numel(), 0);
}

}  // namespace
}  // namespace at::samples
