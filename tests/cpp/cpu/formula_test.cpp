#include <aten_mini/cpu/pointwise/pointwise.h>
#include <aten_mini/cpu/reduction/reduction.h>
#include <aten_mini/ops/activation_formulas.h>
#include <aten_mini/ops/binary_formulas.h>
#include <aten_mini/structured/output_policy.h>
#include <aten_mini/structured/tensor_iterator.h>

#include "samples.h"
#include "test_formulas.h"

// A formula on vectors must give what it gives on numbers, where its vocabulary is the C library's.

namespace at::samples {
namespace {

using formula::testing::Apply;
using formula::testing::Word;

/// Does what the generated code of a functional operator does.
template <class Meta, class Impl>
Tensor run_operator(Meta meta, Impl impl, const Tensor& input) {
  detail::FunctionalOutputs<1> outputs("test", Backend(DispatchKey::CPU));
  TensorIteratorBase iter;
  outputs.attach(iter);
  meta(iter);
  outputs.bind({{"input", input}}, DispatchKeySet(DispatchKey::CPU));
  iter.bind_outputs(outputs[0]);
  impl(iter);
  outputs.finish();
  return Tensor(outputs.take(0));
}

template <class Formula, Dtypes Set>
Tensor pointwise(const Tensor& a, const Tensor& b, bool is_predicate = false) {
  const PointwiseRules rules = {.is_predicate = is_predicate};
  return run_operator([&](TensorIteratorBase& iter) { iter.build_pointwise({&a, &b}, rules); },
                      cpu::run_pointwise<Formula, Set>, a);
}

/// Compares `operation` with the formula on numbers, for all pairs of edge values and random ones.
template <class Formula, class T, class Operation>
void expect_as_on_numbers(Operation operation, bool allows_zero = true) {
  std::vector<T> a;
  std::vector<T> b;
  std::vector<T> expected;
  const auto add_pair = [&](T x, T y) {
    if (y == 0 && !allows_zero) return;
    a.push_back(x);
    b.push_back(y);
    expected.push_back(Formula()(x, y));
  };
  for (const T x : edge_values<T>()) {
    for (const T y : edge_values<T>()) add_pair(x, y);
  }
  std::mt19937 engine;
  std::uniform_real_distribution<double> real(-100, 100);
  for (int i = 0; i < 2000; ++i) {
    const double y = real(engine);
    // Near a multiple, a quotient may round either way.
    add_pair(convert<T>(i % 2 == 0 ? real(engine) : y * i), convert<T>(y));
  }
  EXPECT_TRUE(identical(values<T>(operation(tensor_of(a), tensor_of(b))), expected))
      << testing::internal::GetTypeName<Formula>() << " in " << toString(dtype_of<T>);
}

template <class Formula, Dtypes Set, class... T>
void expect_loops_as_on_numbers() {
  const auto run = [](const Tensor& a, const Tensor& b) { return pointwise<Formula, Set>(a, b); };
  (expect_as_on_numbers<Formula, T>(run), ...);
}

TEST(CpuFormula, FloatingVocabulary) {
  []<Word... W>() {
    (expect_loops_as_on_numbers<Apply<W>, Dtypes::Floating, float, double>(), ...);
  }.operator()<Word::Floor, Word::Ceil, Word::Trunc, Word::Rint, Word::Sqrt, Word::Fmod,
               Word::Copysign>();
}

TEST(CpuFormula, NumericVocabulary) {
  []<Word... W>() {
    (expect_loops_as_on_numbers<Apply<W>, Dtypes::Numeric, float, double, uint8_t, int32_t,
                                int64_t>(),
     ...);
  }.operator()<Word::Abs, Word::Min, Word::Max, Word::Clamp>();
}

template <class... T>
void expect_divisions_as_on_numbers() {
  const auto by = [](const char* mode) {
    return [mode](const Tensor& a, const Tensor& b) { return div(a, b, mode); };
  };
  (expect_as_on_numbers<formula::DivFloor, T>(by("floor"), std::is_floating_point_v<T>), ...);
  (expect_as_on_numbers<formula::DivTrunc, T>(by("trunc"), std::is_floating_point_v<T>), ...);
}

TEST(CpuFormula, RoundedDivision) {
  expect_divisions_as_on_numbers<float, double, uint8_t, int8_t, int32_t, int64_t>();
}

TEST(CpuFormula, FloorDivisionIsPythons) {
  const formula::DivFloor floor_divide;
  EXPECT_EQ(floor_divide(1.0, 0.1), 9.0);
  EXPECT_EQ(floor_divide(-1.0, HUGE_VAL), -1.0);
  EXPECT_EQ(floor_divide(-7, 2), -4);
  EXPECT_EQ(floor_divide(7, -2), -4);
  EXPECT_EQ(floor_divide(-7, -2), 3);
  EXPECT_EQ(floor_divide(INT64_MIN, int64_t{-1}), INT64_MIN);
}

TEST(CpuFormula, ActivationSlopesAtTheKinks) {
  const Tensor x = tensor_of<float>({-4, -3, 0, 3, 4});
  const Tensor grad = tensor_of<float>({6, 6, 6, 6, 6});
  EXPECT_TRUE(identical(values(hardswish(x)), {-0.0, -0.0, 0, 3, 4}));
  EXPECT_TRUE(identical(values(hardsigmoid(x)), {0, 0, 0.5, 1, 1}));
  EXPECT_TRUE(identical(values(hardswish_backward(grad, x)), {0, 0, 3, 6, 6}));
  EXPECT_TRUE(identical(values(hardsigmoid_backward(grad, x)), {0, 0, 1, 0, 0}));
}

TEST(CpuFormula, APredicateStoresBools) {
  for (const ScalarType dtype : kAllDtypes) {
    for (const Shape& shape : {Shape{3}, Shape{131}, Shape{40, 3}, Shape{70, 90}}) {
      const Tensor a = random(shape, dtype);
      const Tensor b = random(shape, dtype, Arrangement::Reversed);
      std::vector<double> expected(a.numel());
      std::ranges::transform(values(a), values(b), expected.begin(), std::less());
      const Tensor result = pointwise<formula::testing::Less, Dtypes::All>(a, b, true);
      ASSERT_EQ(result.dtype(), kBool);
      EXPECT_TRUE(identical(values(result), expected)) << toString(dtype);
    }
  }
}

TEST(CpuFormula, AMissingLoopOrArgumentRaises) {
  const Tensor integers = random({3}, kInt);
  EXPECT_THROW((pointwise<Apply<Word::Floor>, Dtypes::Floating>(integers, integers)),
               NotImplementedError);
  EXPECT_THROW(
      run_operator([&](TensorIteratorBase& iter) { iter.build_pointwise({&integers}, {}); },
                   cpu::run_pointwise<Apply<Word::Min>, Dtypes::Numeric>, integers),
      Error);
}

TEST(CpuFormula, AReductionMapsAndFinishes) {
  for (const Shape& shape : {Shape{1, 5}, Shape{7, 45}, Shape{301, 3}, Shape{2, 9001}}) {
    for (const int64_t dim : {0, 1}) {
      const Tensor input = random(shape, kDouble);
      const auto meta = [&](TensorIteratorBase& iter) {
        iter.build_reduction(input, dim, false, kDouble);
        iter.add_constant(4, "centre");
      };
      std::vector<double> spread(shape[1 - dim], 0);
      std::vector<double> least(shape[1 - dim], 100);
      int64_t position = 0;
      for (const double x : values(input)) {
        const int64_t output = dim == 0 ? position % shape[1] : position / shape[1];
        spread[output] += (x - 4) * (x - 4);
        least[output] = std::min(least[output], x);
        ++position;
      }
      for (double& total : spread) total /= static_cast<double>(shape[dim]);
      using formula::testing::Least;
      using formula::testing::Spread;
      EXPECT_TRUE(identical(
          values(run_operator(meta, cpu::run_reduction<Spread, Dtypes::Floating>, input)), spread));
      EXPECT_TRUE(identical(
          values(run_operator(meta, cpu::run_reduction<Least, Dtypes::Numeric>, input)), least));
    }
  }
}

}  // namespace
}  // namespace at::samples
