// The float32 functions against the math library in float64. The test takes every 8191st float;
// with ATEN_MINI_SWEEP_STEP=1 it takes them all, and any run prints the largest errors.

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "helpers.h"
#include "ulp.h"

namespace {

struct Function {
  const char* name;
  at::Tensor (*ours)(const at::Tensor&);
  double (*exact)(double);
  double bound;
};

constexpr Function kFunctions[] = {
    {"exp", at::exp, std::exp, 1.5},
    {"expm1", at::expm1, std::expm1, 2.5},
    {"log", at::log, std::log, 1.5},
    {"log1p", at::log1p, std::log1p, 1.5},
    {"log2", at::log2, std::log2, 2},
    {"log10", at::log10, std::log10, 2.5},
    {"sin", at::sin, std::sin, 2},
    {"cos", at::cos, std::cos, 2},
    {"tan", at::tan, std::tan, 4},
    {"asin", at::asin, std::asin, 2.5},
    {"acos", at::acos, std::acos, 1.5},
    {"atan", at::atan, std::atan, 2},
    {"sinh", at::sinh, std::sinh, 2.5},
    {"cosh", at::cosh, std::cosh, 2},
    {"tanh", at::tanh, std::tanh, 1.5},
    {"asinh", at::asinh, std::asinh, 2.5},
    {"acosh", at::acosh, std::acosh, 3},
    {"atanh", at::atanh, std::atanh, 2.5},
    {"erf", at::erf, std::erf, 1.5},
    {"sqrt", at::sqrt, std::sqrt, 0.5},
    {"rsqrt", at::rsqrt, [](double x) { return 1 / std::sqrt(x); }, 1.5},
    {"sigmoid", at::sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, 3},
};

class CpuAccuracy : public testing::TestWithParam<Function> {};

TEST_P(CpuAccuracy, StaysWithinItsBound) {
  const char* setting = std::getenv("ATEN_MINI_SWEEP_STEP");  // NOLINT(concurrency-mt-unsafe)
  const int64_t step = setting != nullptr ? std::strtoll(setting, nullptr, 10) : 8191;
  const Function& function = GetParam();
  helpers::WorstError worst;
  const auto sweep = [&](const at::Tensor& x) {
    const at::Tensor y = function.ours(x);
    worst.update(x.const_data_ptr<float>(), y.const_data_ptr<float>(), x.numel(), function.exact);
  };
  sweep(at::tensor({0.0F, -0.0F, 1.0F, -1.0F, 0.5F, INFINITY, -INFINITY, NAN}));
  // Errors peak near the ends of the ranges that arguments are reduced to, so those are taken
  // whole.
  for (const float end : {0.5F, 0.70710678F, 0.75F, 1.0F, 1.41421356F, 1.5F}) {
    const int64_t bits = std::bit_cast<int32_t>(end);
    sweep(at::arange(bits - 4096, bits + 4096, at::kInt).view(at::kFloat));
  }
  for (int64_t first = INT32_MIN; first <= INT32_MAX; first += step << 16) {
    const int64_t end = std::min(first + (step << 16), int64_t{INT32_MAX} + 1);
    sweep(at::arange(first, end, step, at::kInt).view(at::kFloat));
  }
  std::printf("%s: %.3f ulp at %a\n", function.name, worst.ulps, worst.argument);
  EXPECT_LE(worst.ulps, function.bound);
}

INSTANTIATE_TEST_SUITE_P(, CpuAccuracy, testing::ValuesIn(kFunctions),
                         [](const auto& info) { return std::string(info.param.name); });

/// The largest error of a function of two arguments, on special values and on random pairs.
double worst_of_pairs(at::Tensor (*ours)(const at::Tensor&, const at::Tensor&),
                      double (*exact)(double, double)) {
  const at::Generator generator = at::make_generator(1);
  const auto numbers = [&] {
    return at::cat({at::tensor({0.0F, -0.0F, 1.0F, -1.0F, 0.5F, -0.5F, 2.0F, -2.0F, 3.0F, -3.0F,
                                INFINITY, -INFINITY, NAN}),
                    at::randint(INT32_MIN, INT32_MAX, {200}, generator, at::kInt).view(at::kFloat),
                    at::normal(1, 0.01, {100}, generator), at::normal(0, 10, {200}, generator),
                    at::normal(0, 2000, {100}, generator).round()});
  };
  const at::Tensor a = numbers();
  const at::Tensor b = numbers();
  const at::Tensor results = ours(a.unsqueeze(1), b);
  const float* result = results.const_data_ptr<float>();
  double worst = 0;
  const helpers::Values seconds = helpers::values(b);
  for (const double x : helpers::values(a)) {
    for (const double y : seconds)
      worst = std::max(worst, helpers::ulps_between(*result++, exact(x, y)));
  }
  return worst;
}

TEST(CpuAccuracyOfPairs, Pow) { EXPECT_LE(worst_of_pairs(at::pow, std::pow), 1); }

TEST(CpuAccuracyOfPairs, Atan2) { EXPECT_LE(worst_of_pairs(at::atan2, std::atan2), 3); }

TEST(CpuLogarithms, AreExactAtPowersOfTheirBase) {
  const at::Tensor exponents = at::arange(11, at::kFloat);
  EXPECT_EQ(helpers::values(at::pow(10, exponents).log10()), helpers::values(exponents));
  EXPECT_EQ(helpers::values(at::pow(2, exponents - 5).log2()), helpers::values(exponents - 5));
}

}  // namespace
