// The elementary functions against the math library in the next wider type. The test takes every
// 8191st float and a sample of doubles; with ATEN_MINI_SWEEP_STEP=1 it takes all floats and 8191
// times as many doubles. Any run prints the largest errors.

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>

#include "helpers.h"
#include "ulp.h"

namespace {

struct Function {
  const char* name;
  at::Tensor (*ours)(const at::Tensor&);
  double (*exact)(double);
  long double (*exact_of_double)(long double);
  double bound;
};

constexpr auto kRsqrt = [](auto x) { return 1 / std::sqrt(x); };
constexpr auto kSigmoid = [](auto x) { return 1 / (1 + std::exp(-x)); };

constexpr Function kFunctions[] = {
    {"exp", at::exp, std::exp, std::exp, 1.5},
    {"expm1", at::expm1, std::expm1, std::expm1, 2.5},
    {"log", at::log, std::log, std::log, 1.5},
    {"log1p", at::log1p, std::log1p, std::log1p, 1.5},
    {"log2", at::log2, std::log2, std::log2, 2},
    {"log10", at::log10, std::log10, std::log10, 2.5},
    {"sin", at::sin, std::sin, std::sin, 2},
    {"cos", at::cos, std::cos, std::cos, 2},
    {"tan", at::tan, std::tan, std::tan, 4},
    {"asin", at::asin, std::asin, std::asin, 2.5},
    {"acos", at::acos, std::acos, std::acos, 1.5},
    {"atan", at::atan, std::atan, std::atan, 2},
    {"sinh", at::sinh, std::sinh, std::sinh, 2.5},
    {"cosh", at::cosh, std::cosh, std::cosh, 2},
    {"tanh", at::tanh, std::tanh, std::tanh, 1.5},
    {"asinh", at::asinh, std::asinh, std::asinh, 2.5},
    {"acosh", at::acosh, std::acosh, std::acosh, 3},
    {"atanh", at::atanh, std::atanh, std::atanh, 2.5},
    {"erf", at::erf, std::erf, std::erf, 1.5},
    {"sqrt", at::sqrt, std::sqrt, std::sqrt, 0.5},
    {"rsqrt", at::rsqrt, kRsqrt, kRsqrt, 1.5},
    {"sigmoid", at::sigmoid, kSigmoid, kSigmoid, 3},
};

constexpr int64_t kUsualStep = 8191;

int64_t sweep_step() {
  const char* setting = std::getenv("ATEN_MINI_SWEEP_STEP");  // NOLINT(concurrency-mt-unsafe)
  return setting != nullptr ? std::strtoll(setting, nullptr, 10) : kUsualStep;
}

/// Doubles of any bits, of each middling scale, and around the places where a function changes its
/// method, overflows or has a root.
at::Tensor sample_of_doubles(const at::Generator& generator) {
  const auto uniform = [&](int64_t rows, int64_t columns) {
    return at::rand({rows, columns}, generator, at::kDouble) * 2 - 1;
  };
  const auto powers_of_two = [](int first, int end) {
    return at::pow(2, at::arange(first, end, at::kDouble));
  };
  const at::Tensor places =
      at::tensor({0.5, 0.625, 0.70710678118654752, 1.0, 1.4142135623730951, 6.0, 20.0, 40.0, 709.78,
                  710.47, 745.13, 0x1p27, 0x1p30, 0x1p-1022});
  const at::Tensor near =
      places.view({-1, 1}) * (1 + uniform(places.numel(), 52) * powers_of_two(-52, 0));
  const at::Tensor quarter_turns =
      (uniform(8, 32) * powers_of_two(0, 32)).round() * std::numbers::pi / 2;
  const at::Tensor half =
      at::cat({at::tensor({0.0, 0x1p-1074, 0x1.fffffffffffffp1023, double{INFINITY}, double{NAN}}),
               places, near.flatten(), quarter_turns.flatten(),
               at::randint(0, INT64_MAX, {1000}, generator, at::kLong).view(at::kDouble),
               (uniform(20, 100) * powers_of_two(-60, 40)).flatten(),
               (uniform(400, 12) * powers_of_two(-1, 11)).flatten()});
  return at::cat({half, -half});
}

class CpuAccuracy : public testing::TestWithParam<Function> {};

TEST_P(CpuAccuracy, StaysWithinItsBoundInFloat32) {
  const int64_t step = sweep_step();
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

TEST_P(CpuAccuracy, StaysWithinItsBoundInFloat64) {
  const Function& function = GetParam();
  const at::Generator generator = at::make_generator(1);
  helpers::WorstError worst;
  for (int64_t done = 0; done < kUsualStep; done += sweep_step()) {
    const at::Tensor x = sample_of_doubles(generator);
    const at::Tensor y = function.ours(x);
    worst.update(x.const_data_ptr<double>(), y.const_data_ptr<double>(), x.numel(),
                 function.exact_of_double);
  }
  std::printf("%s: %.3f ulp at %a\n", function.name, worst.ulps, worst.argument);
  // The reference has 11 bits to spare.
  EXPECT_LE(worst.ulps, function.bound + 0x1p-11);
}

INSTANTIATE_TEST_SUITE_P(, CpuAccuracy, testing::ValuesIn(kFunctions),
                         [](const auto& info) { return std::string(info.param.name); });

/// The largest error of a function of two arguments, on special values and on random pairs.
template <class T, class Wider>
double worst_of_pairs(at::Tensor (*ours)(const at::Tensor&, const at::Tensor&),
                      Wider (*exact)(Wider, Wider)) {
  constexpr at::ScalarType kDtype = at::dtype_of<T>;
  const at::Generator generator = at::make_generator(1);
  const auto numbers = [&] {
    return at::cat(
        {at::tensor({0.0F, -0.0F, 1.0F, -1.0F, 0.5F, -0.5F, 2.0F, -2.0F, 3.0F, -3.0F, INFINITY,
                     -INFINITY, NAN}),
         at::randint(INT32_MIN, INT32_MAX, {50 * sizeof(T)}, generator, at::kInt).view(kDtype),
         at::normal(1, 0.01, {100}, generator, kDtype), at::normal(0, 10, {200}, generator, kDtype),
         at::normal(0, 2000, {100}, generator).round()});
  };
  const at::Tensor a = numbers();
  const at::Tensor b = numbers();
  const at::Tensor results = ours(a.unsqueeze(1), b);
  const T* result = results.const_data_ptr<T>();
  double worst = 0;
  const helpers::Values seconds = helpers::values(b);
  for (const double x : helpers::values(a)) {
    for (const double y : seconds)
      worst = std::max(worst, helpers::ulps_between(*result++, exact(x, y)));
  }
  return worst;
}

TEST(CpuAccuracyOfPairs, Pow) {
  EXPECT_LE((worst_of_pairs<float, double>(at::pow, std::pow)), 1);
  EXPECT_LE((worst_of_pairs<double, long double>(at::pow, std::pow)), 1);
}

TEST(CpuAccuracyOfPairs, PowNearTheEndsOfItsRange) {
  const at::Generator generator = at::make_generator(1);
  const auto uniform = [&] {
    return at::rand({20000 * kUsualStep / std::max<int64_t>(sweep_step(), 8)}, generator,
                    at::kDouble);
  };
  const at::Tensor x = 0.5 + 1.5 * uniform();
  const at::Tensor y = (uniform() * 1460 - 748) / x.log();
  const at::Tensor results = at::pow(x, y);
  double worst = 0;
  for (int64_t i = 0; i < x.numel(); ++i) {
    const long double exact = powl(x.const_data_ptr<double>()[i], y.const_data_ptr<double>()[i]);
    worst = std::max(worst, helpers::ulps_between(results.const_data_ptr<double>()[i], exact));
  }
  std::printf("pow: %.3f ulp\n", worst);
  EXPECT_LE(worst, 1);
}

TEST(CpuDoubles, HaveExactWholePowers) {
  const at::Tensor bases = at::arange(-39, 40).unsqueeze(1);
  const at::Tensor exponents = at::arange(11);
  EXPECT_EQ(helpers::values(at::pow(bases.to(at::kDouble), exponents)),
            helpers::values(at::pow(bases, exponents)));
  EXPECT_EQ(at::pow(10, at::tensor({22.0})).item<double>(), 1e22);
}

TEST(CpuAccuracyOfPairs, Atan2) {
  EXPECT_LE((worst_of_pairs<float, double>(at::atan2, std::atan2)), 3);
  EXPECT_LE((worst_of_pairs<double, long double>(at::atan2, std::atan2)), 3);
}

TEST(CpuLogarithms, AreExactAtPowersOfTheirBase) {
  for (const at::Tensor& exponents :
       {at::arange(11, at::kFloat), at::arange(-300, 300, at::kDouble)}) {
    EXPECT_EQ(helpers::values(at::pow(10, exponents).log10()), helpers::values(exponents));
    EXPECT_EQ(helpers::values(at::pow(2, exponents - 5).log2()), helpers::values(exponents - 5));
  }
}

TEST(CpuDoubles, GiveTheValuesThatEveryoneKnows) {
  using std::numbers::e, std::numbers::pi;
  const auto of = [](at::Tensor (*function)(const at::Tensor&), double x) {
    return function(at::tensor({x})).item<double>();
  };
  EXPECT_EQ(of(at::exp, 0), 1);
  EXPECT_EQ(of(at::exp, 1), e);
  EXPECT_EQ(of(at::log, e), 1);
  EXPECT_EQ(of(at::log, 2), std::numbers::ln2);
  EXPECT_EQ(of(at::sin, pi / 2), 1);
  EXPECT_EQ(of(at::cos, 0), 1);
  EXPECT_EQ(of(at::cos, pi), -1);
  EXPECT_EQ(of(at::asin, 1), pi / 2);
  EXPECT_EQ(of(at::acos, -1), pi);
  EXPECT_EQ(of(at::atan, 1), pi / 4);
  EXPECT_EQ(of(at::cosh, 0), 1);
  EXPECT_EQ(of(at::tanh, 30), 1);
  EXPECT_EQ(of(at::erf, 7), 1);
}

}  // namespace
