#include <aten_mini/core/make_tensor.h>

#include "samples.h"

namespace at::samples {
namespace {

/// Checks out = a + 2b.
testing::AssertionResult adds(Tensor out, const Tensor& a, const Tensor& b) {
  const std::vector<double> expected = plus_twice(a, b, out.sizes());
  add_out(out, a, b, 2);
  return holds(out, expected) << str(" from ", a.dtype(), a.strides(), " and ", b.dtype(),
                                     b.sizes(), b.strides());
}

TEST(CpuPointwise, EveryLengthOfTail) {
  for (const ScalarType dtype : {kByte, kInt, kHalf, kFloat, kDouble}) {
    for (int64_t size = 0; size <= 130; ++size) {
      EXPECT_TRUE(adds(guarded({size}, dtype), random({size}, dtype), random({size}, dtype)));
    }
  }
}

TEST(CpuPointwise, EveryPairOfLayouts) {
  const Threads threads(3);
  for (const Shape& shape : kShapes) {
    const Tensor a = random(shape, kFloat);
    for (const Arrangement from : kArrangements) {
      const Tensor b = random(shape, kFloat, from);
      for (const Arrangement to : kArrangements)
        EXPECT_TRUE(adds(guarded(shape, kFloat, to), a, b));
    }
  }
}

TEST(CpuPointwise, EveryBroadcast) {
  const Threads threads(3);
  for (const Shape& shape : kShapes) {
    for (unsigned dims = 1; dims < 1U << shape.size(); ++dims) {
      Shape small = shape;
      for (size_t dim = 0; dim < shape.size(); ++dim) {
        if ((dims >> dim & 1) != 0) small[dim] = 1;
      }
      for (const ScalarType dtype : {kFloat, kShort}) {
        EXPECT_TRUE(adds(guarded(shape, kFloat), random(shape, kFloat), random(small, dtype)));
      }
    }
  }
}

TEST(CpuPointwise, EveryPairOfDtypes) {
  for (const ScalarType first : kAllDtypes) {
    for (const ScalarType second : kAllDtypes) {
      if (first == kBool && second == kBool) continue;
      for (const Shape& shape : {Shape{5}, Shape{50, 3}, Shape{67, 70}}) {
        const Tensor a = random(shape, first);
        const Tensor b = random(shape, second, Arrangement::Reversed);
        EXPECT_TRUE(adds(guarded(shape, add(a, b).dtype()), a, b));
        EXPECT_TRUE(adds(guarded(shape, kHalf, Arrangement::Padded), a, b));
      }
    }
  }
}

TEST(CpuPointwise, TheOutputMayBeAnInput) {
  for (const Shape& shape : kShapes) {
    for (const Arrangement arrangement : kArrangements) {
      const Tensor a = random(shape, kBFloat16, arrangement);
      EXPECT_TRUE(adds(a, a, random(shape, kFloat)));
    }
  }
}

TEST(CpuPointwise, AnOutputBeyondTheCache) {
  const Threads threads(2);
  const Shape shape = {1450, 1451};
  EXPECT_TRUE(adds(guarded(shape, kDouble), random(shape, kByte, Arrangement::Reversed),
                   random({1451}, kDouble)));
  EXPECT_TRUE(
      adds(guarded({700001, 3}, kDouble), random({700001, 1}, kDouble), random({3}, kDouble)));
  EXPECT_TRUE(adds(guarded({2100001}, kDouble), random({2100001}, kDouble), random({}, kDouble)));
}

TEST(CpuPointwise, BoolsStayZeroOrOne) {
  const Tensor result =
      add(tensor_of<bool>({false, true, true}), tensor_of<bool>({false, false, true}));
  EXPECT_EQ(std::memcmp(result.const_data_ptr(), "\0\1\1", 3), 0);
}

TEST(CpuPointwise, AnyByteButZeroIsTrue) {
  const Tensor flags = empty({3}, kBool);
  std::memcpy(flags.data_ptr(), "\0\2\x80", 3);
  EXPECT_TRUE(identical(values(mul(flags, flags)), {0, 1, 1}));
  EXPECT_TRUE(identical(values(add(flags, 0.5)), {0.5, 1.5, 1.5}));
}

TEST(CpuPointwise, SmallPlainCallsAreRefusedLikeAnyOther) {
  for (const ScalarType dtype : {kFloat, kDouble}) {
    const Tensor a = random({2, 3}, dtype);
    EXPECT_THROW(add(a, a.view({3, 2})), Error);
    EXPECT_THROW(add(a, a, true), Error);

    const Tensor line = random({8}, dtype);
    for (const int64_t start : {1, 3}) {
      Tensor ahead = line.narrow(0, start, 4);
      Tensor behind = line.narrow(0, 0, 4);
      EXPECT_THROW(add_out(ahead, ones({4}, dtype), behind), Error);
      EXPECT_THROW(add_out(behind, ahead, ones({4}, dtype)), Error);
    }
    Tensor frozen(tensor_from_storage(
        Storage::borrow(a.data_ptr(), a.nbytes(), kCPU, nullptr, nullptr, /*read_only=*/true),
        dtype, a.sizes(), a.strides()));
    EXPECT_THROW(add_out(frozen, a, a), Error);
  }
  EXPECT_THROW(add(ones({4}), ones({4}), 1e39), Error);
}

TEST(CpuPointwise, ValuesPassThroughTheCommonDtype) {
  // 2049 is 2048 in float16, and 2048 + 1 rounds back to it.
  const Tensor one = tensor_of<Half>({1.0F});
  EXPECT_EQ(values(add(one, tensor_of<int32_t>({2049})))[0], 2048);
  // A scalar is not rounded first.
  EXPECT_EQ(values(add(one, 2049))[0], 2050);
  // The result wraps in int8 before it widens.
  Tensor wide = guarded({1}, kLong);
  EXPECT_TRUE(holds(add_out(wide, tensor_of<int8_t>({127}), tensor_of<int8_t>({1})), {-128}));
}

TEST(CpuPointwise, IntegerDivisionByZeroRaisesFromAnyThread) {
  const Threads threads(3);
  for (const int64_t size : {3, 200000}) {
    const Tensor divisor = ones({size}, kInt);
    EXPECT_TRUE(identical(values(div(divisor, divisor, "floor")), values(divisor)));
    divisor.data_ptr<int32_t>()[size - 1] = 0;
    EXPECT_THROW(div(divisor, divisor, "floor"), Error);
  }
}

}  // namespace
}  // namespace at::samples
