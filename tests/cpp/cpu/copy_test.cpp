#include "samples.h"

namespace at::samples {
namespace {

testing::AssertionResult copies(const Tensor& to, const Tensor& from) {
  to.copy_(from);
  return holds(to, values(from.expand(to.sizes()))) << str(" from ", from.dtype(), from.strides());
}

TEST(CpuCopy, EveryLayoutAndElementSize) {
  const Threads threads(3);
  for (const ScalarType dtype : {kByte, kShort, kFloat, kLong}) {
    for (const Shape& shape : kShapes) {
      for (const Arrangement arrangement : kArrangements) {
        EXPECT_TRUE(copies(guarded(shape, dtype), random(shape, dtype, arrangement)));
        EXPECT_TRUE(copies(guarded(shape, dtype, arrangement), random(shape, kChar)));
      }
    }
  }
}

TEST(CpuCopy, Broadcasts) {
  for (const Shape& from : {Shape{}, Shape{37}, Shape{50, 1}}) {
    EXPECT_TRUE(copies(guarded({50, 37}, kFloat), random(from, kFloat)));
    EXPECT_TRUE(copies(guarded({50, 37}, kHalf), random(from, kLong)));
  }
}

TEST(CpuCopy, AnOutputBeyondTheCache) {
  const Threads threads(2);
  const Shape shape = {1450, 1451};
  EXPECT_TRUE(copies(guarded(shape, kDouble), random(shape, kDouble)));
  EXPECT_TRUE(copies(guarded(shape, kDouble), random(shape, kDouble, Arrangement::Reversed)));
}

template <class To, class From>
void expect_converts() {
  std::vector<double> numbers = {0,     1,   2.75, 100,   127,  -0.0, -1,
                                 -2.75, 200, 2049, 65519, 1e-7, 1e9};
  if (isFloatingType(dtype_of<From>) && !isIntegralType(dtype_of<To>, false)) {
    numbers.insert(numbers.end(), {65520, 1e300, -HUGE_VAL, NAN, 1e-40, 1 + 0x1p-8, 1 + 0x3p-11});
  } else if (dtype_of<From> == kHalf) {
    numbers.pop_back();  // infinite, which no integer holds
  }
  const Tensor from = guarded({151}, dtype_of<From>);
  std::vector<double> expected;
  for (size_t i = 0; i < 151; ++i) {
    const From value = from.data_ptr<From>()[i] = convert<From>(numbers[i % numbers.size()]);
    expected.push_back(convert<double>(convert<To>(value)));
  }
  Tensor to = guarded({151}, dtype_of<To>);
  EXPECT_TRUE(holds(to.copy_(from), expected)) << " from " << toString(dtype_of<From>);
}

TEST(CpuCopy, EveryPairOfDtypesConvertsAsElementsDo) {
  for (const ScalarType to : kAllDtypes) {
    for (const ScalarType from : kAllDtypes) {
      visit_dtype(to, [&]<class To>() {
        visit_dtype(from, []<class From>() { expect_converts<To, From>(); });
      });
    }
  }
}

TEST(CpuCopy, EveryHalfSurvivesFloatAndKeepsItsBitsInACopy) {
  std::vector<Half> halves(1 << 16);
  for (size_t bits = 0; bits < halves.size(); ++bits) halves[bits].x = static_cast<uint16_t>(bits);
  const Tensor all = tensor_of(halves);
  EXPECT_TRUE(identical(values(all.to(kFloat)), values(all)));
  EXPECT_TRUE(identical(values(all.to(kFloat).to(kHalf)), values(all)));
  const Tensor copy = all.view({256, 256}).t().contiguous().t().contiguous();
  EXPECT_EQ(std::memcmp(copy.const_data_ptr(), all.const_data_ptr(), all.nbytes()), 0);
}

TEST(CpuFill, EveryLayout) {
  for (const ScalarType dtype : {kByte, kHalf, kInt, kDouble}) {
    for (const Shape& shape : kShapes) {
      for (const Arrangement arrangement : kArrangements) {
        Tensor tensor = guarded(shape, dtype, arrangement);
        EXPECT_TRUE(holds(tensor.fill_(7), std::vector<double>(tensor.numel(), 7)));
      }
    }
  }
}

TEST(CpuFill, AnExpandedTensorIsWrittenOnce) {
  const Tensor column = guarded({5, 1}, kFloat);
  column.expand({5, int64_t{1} << 50}).fill_(-0.0);
  EXPECT_TRUE(holds(column, std::vector<double>(5, -0.0)));
  Tensor expanded = column.expand({5, 2});
  EXPECT_THROW(full_out(expanded, {5, 2}, 1), Error);
}

}  // namespace
}  // namespace at::samples
