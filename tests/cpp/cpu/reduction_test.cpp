#include "samples.h"

namespace at::samples {
namespace {

/// Every choice of one or more of the dimensions.
std::vector<Shape> subsets(size_t rank) {
  std::vector<Shape> result;
  for (unsigned bits = 1; bits < 1U << rank; ++bits) {
    Shape& dims = result.emplace_back();
    for (int64_t dim = 0; bits >> dim != 0; ++dim) {
      if ((bits >> dim & 1) != 0) dims.push_back(dim);
    }
  }
  return result;
}

testing::AssertionResult sums(const Tensor& input, const Shape& dims, ScalarType dtype) {
  Shape kept = input.sizes().vec();
  for (const int64_t dim : dims) kept[dim] = 1;
  const Tensor expected = zeros(kept, kDouble);
  const std::vector<double> elements = values(input);
  const std::vector<char*> totals = addresses(expected.expand(input.sizes()));
  for (size_t i = 0; i < totals.size(); ++i) *reinterpret_cast<double*>(totals[i]) += elements[i];

  Tensor out = guarded(kept, dtype, Arrangement::Padded);
  sum_out(out, input, dims, true, dtype);
  return holds(out, values(expected))
         << str(" from ", input.sizes(), " by ", input.strides(), " over ", dims);
}

TEST(CpuReduction, EveryLayoutAndChoiceOfDimensions) {
  const Threads threads(3);
  for (const Shape& shape : kShapes) {
    for (const Arrangement arrangement : kArrangements) {
      const Tensor floats = random(shape, kFloat, arrangement);
      const Tensor bytes = random(shape, kByte, arrangement);
      for (const Shape& dims : subsets(shape.size())) {
        EXPECT_TRUE(sums(floats, dims, kFloat));
        EXPECT_TRUE(sums(bytes, dims, kLong));
      }
    }
  }
}

TEST(CpuReduction, ExpandedInputs) {
  for (const Shape& from : {Shape{}, Shape{37}, Shape{90, 1}}) {
    for (const Shape& dims : subsets(2)) {
      EXPECT_TRUE(sums(random(from, kFloat).expand({90, 37}), dims, kFloat));
    }
  }
}

TEST(CpuReduction, TheResultDoesNotDependOnThreads) {
  for (const Shape& shape :
       {Shape{900001}, Shape{3001, 301}, Shape{3, 300001}, Shape{300001, 3}, Shape{70, 50, 300}}) {
    const Tensor input = div(sub(random(shape, kFloat), 5), 0.7);
    for (const Shape& dims : subsets(shape.size())) {
      const Threads one(1);
      const std::vector<double> alone = values(sum(input, dims));
      for (const int count : {2, 7}) {
        const Threads several(count);
        EXPECT_TRUE(identical(values(sum(input, dims)), alone)) << str(shape, " over ", dims);
      }
    }
  }
}

TEST(CpuReduction, LongSumsStayAccurateAlongEveryAxis) {
  for (const Shape& shape : {Shape{1 << 21, 2}, Shape{2, 1 << 21}, Shape{1 << 17, 32}}) {
    const Tensor input = full(shape, 0.1, kFloat);
    for (const Shape& dims : subsets(2)) {
      const Tensor totals = sum(input, dims);
      const int64_t terms = input.numel() / totals.numel();
      const double exact = double{0.1F} * static_cast<double>(terms);
      EXPECT_NEAR(values(totals).back() / exact, 1, 4 * 0x1p-23) << str(shape, " over ", dims);
    }
  }
}

TEST(CpuReduction, InputsPassThroughTheCommonDtype) {
  EXPECT_EQ(values(sum(full({100}, 1.75), kInt))[0], 100);
  // 16-bit totals are kept in float32, where they do not stall at 256.
  EXPECT_EQ(values(sum(ones({1024, 16}, kBFloat16), 0))[0], 1024);
  // 256 true values would wrap to false in 8 bits.
  EXPECT_EQ(values(sum(ones({256}, kBool), kBool))[0], 1);
}

}  // namespace
}  // namespace at::samples
