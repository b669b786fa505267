#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <thread>

#include <aten_mini/core/philox.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/ops/custom_generator.h>

#include "helpers.h"

namespace {

using namespace helpers;
using at::distribution::Normal;
using at::distribution::Uniform;
using at::distribution::UniformInteger;
using Twister = at::CustomGenerator<std::mt19937_64>;

// From the known-answer file of Random123, the reference implementation.
TEST(Philox, GivesThePublishedAnswers) {
  const auto encrypt = [](at::Philox::Block counter, uint64_t key) {
    const at::Philox::Block block = at::Philox::encrypt(counter, key);
    return std::vector<uint32_t>(block.words, block.words + 4);
  };
  using Words = std::vector<uint32_t>;
  EXPECT_EQ(encrypt({{0, 0, 0, 0}}, 0), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(encrypt({{~0U, ~0U, ~0U, ~0U}}, ~uint64_t{0}),
            (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(encrypt({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Philox, TheVectorLoopsFollowTheScalarDefinition) {
  // The offset makes the counter carry into its second word.
  const at::Philox stream = {0xfedcba9876543210, 0xffffffff - 100};
  const auto generator_at_offset = [&] {
    const at::Generator generator = at::make_generator(stream.seed);
    at::reserve_blocks(generator.impl(), stream.offset);
    return generator;
  };
  const Values uniform = values(at::rand({20000}, generator_at_offset()));
  const Values normal = values(at::randn({20000}, generator_at_offset()));
  for (size_t n = 0; n < uniform.size(); ++n) {
    const at::Philox::Block block = stream.block(n / 4);
    ASSERT_EQ(uniform[n], at::distribution::unit_interval<float>(block.words + n % 4)) << n;
    float pair[2];
    Normal<float>::standard_pair(block.words + (n & 2U), pair[0], pair[1]);
    ASSERT_NEAR(normal[n], pair[n % 2], 3e-6) << n;
  }
}

/// Kolmogorov's statistic, which a right sample exceeds 1.95 in one case of a thousand.
double distance_from(const at::Tensor& sample, const std::function<double(double)>& cdf) {
  Values sorted = values(sample);
  std::sort(sorted.begin(), sorted.end());
  const auto n = static_cast<double>(sorted.size());
  double largest = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    largest = std::max(largest, std::abs(cdf(sorted[i]) - (static_cast<double>(i) + 0.5) / n));
  }
  return largest * std::sqrt(n);
}

/// Pearson's statistic for equally likely outcomes.
double chi_square(const std::map<Values, int>& counts, int outcomes, int draws) {
  const double expected = static_cast<double>(draws) / outcomes;
  double sum = expected * (outcomes - static_cast<int>(counts.size()));
  for (const auto& [outcome, count] : counts) sum += std::pow(count - expected, 2) / expected;
  return sum;
}

class Fit : public testing::TestWithParam<bool> {
 protected:
  at::Registration registration = at::register_generators<Twister>();
  at::Generator generator = GetParam() ? at::make_generator<Twister>(7) : at::make_generator(7);
};

TEST_P(Fit, Normal) {
  for (const at::ScalarType dtype : {at::kFloat, at::kDouble}) {
    const at::Tensor sample = at::normal(3, 2, {100000}, generator, dtype);
    EXPECT_LT(distance_from(sample, [](double x) { return std::erfc((3 - x) / std::sqrt(8)) / 2; }),
              1.95);
    // The two halves of a pair are uncorrelated: their product has mean 0 and deviation 4.
    const at::Tensor pairs = (sample - 3).view({-1, 2});
    EXPECT_LT(std::abs((pairs.select(1, 0) * pairs.select(1, 1)).sum().item<double>()),
              3.3 * 4 * std::sqrt(50000));
  }
}

TEST_P(Fit, Uniform) {
  for (const at::ScalarType dtype : {at::kFloat, at::kDouble}) {
    const at::Tensor sample = at::empty({100000}, dtype).uniform_(-1, 3, generator);
    EXPECT_LT(distance_from(sample, [](double x) { return (x + 1) / 4; }), 1.95);
  }
  for (const at::ScalarType dtype : {at::kHalf, at::kBFloat16}) {
    const Values sample = values(at::rand({20000}, generator, dtype));
    EXPECT_LT(*std::max_element(sample.begin(), sample.end()), 1);
  }
}

TEST_P(Fit, Bernoulli) {
  const at::Tensor p = at::tensor({0.0, 0.3, 1.0}).expand({10000, 3});
  const Values ones = values(at::bernoulli(p, generator).sum(0));
  EXPECT_EQ(ones[0], 0);
  EXPECT_NEAR(ones[1], 3000, 3.3 * std::sqrt(10000 * 0.3 * 0.7));
  EXPECT_EQ(ones[2], 10000);
}

TEST_P(Fit, Integers) {
  std::map<Values, int> counts;
  for (const double x : values(at::randint(-3, 7, {20000}, generator))) ++counts[{x}];
  EXPECT_EQ(counts.begin()->first[0], -3);
  EXPECT_EQ(counts.rbegin()->first[0], 6);
  EXPECT_LT(chi_square(counts, 10, 20000), 27.9);
  const at::Tensor wide = at::randint(INT64_MIN, INT64_MAX / 2, {20000}, generator);
  EXPECT_LT(distance_from(wide, [](double x) { return (x + 0x1p63) / 0x1.8p63; }), 1.95);
}

TEST_P(Fit, Permutations) {
  std::map<Values, int> counts;
  for (int i = 0; i < 4800; ++i) ++counts[values(at::randperm(4, generator))];
  EXPECT_EQ(counts.size(), 24U);
  EXPECT_LT(chi_square(counts, 24, 4800), 49.7);
  Values sorted = values(at::randperm(3000, generator, at::kShort));
  std::sort(sorted.begin(), sorted.end());
  EXPECT_EQ(sorted, values(at::arange(3000)));
}

TEST_P(Fit, AStateResumesTheStream) {
  at::rand({5}, generator);
  const at::Tensor state = generator.get_state();
  const Values expected = values(at::randn({7}, generator));
  generator.seed();
  generator.set_state(state);
  EXPECT_EQ(generator.current_seed(), 7U);
  EXPECT_THROW(generator.set_state(state.narrow(0, 0, 9)), at::Error);
  EXPECT_EQ(values(at::randn({7}, generator)), expected);
}

INSTANTIATE_TEST_SUITE_P(PhiloxAndCustom, Fit, testing::Bool());

TEST(Random, AnElementDependsOnItsIndexAlone) {
  const int threads = at::get_num_threads();
  at::set_num_threads(1);
  const at::Tensor expected = at::randn({7, 9000, 3}, at::make_generator(1));
  at::set_num_threads(3);
  const at::Tensor strided = at::empty({3, 7, 18000}).permute({1, 2, 0}).slice(1, 0, 18000, 2);
  EXPECT_EQ(values(strided.normal_(0, 1, at::make_generator(1))), values(expected));
  EXPECT_EQ(values(at::normal(at::zeros({9000, 1}), at::ones({7, 1, 3}), at::make_generator(1))),
            values(expected));
  EXPECT_EQ(values(at::randn({5}, at::make_generator(1))),
            values(expected.flatten().narrow(0, 0, 5)));
  at::set_num_threads(threads);
}

TEST(Random, ThreadsThatShareAGeneratorGetDifferentNumbers) {
  const at::Generator generator = at::make_generator(1);
  Values drawn[2];
  const auto draw = [&](Values& into) {
    for (int i = 0; i < 2000; ++i)
      into.push_back(at::rand({}, generator, at::kDouble).item<double>());
  };
  std::thread other(draw, std::ref(drawn[1]));
  draw(drawn[0]);
  other.join();
  std::set<double> distinct(drawn[0].begin(), drawn[0].end());
  distinct.insert(drawn[1].begin(), drawn[1].end());
  EXPECT_EQ(distinct.size(), 4000U);
}

TEST(Random, MetaAndTemplatesShareTheirChecks) {
  const std::string cause = message_of([] { Normal<float>(0, -1); });
  EXPECT_EQ(cause, "std must be 0 or more, got -1");
  EXPECT_EQ(message_of([] { at::normal(at::empty({2}, at::kMeta), -1); }), "normal: " + cause);
  EXPECT_EQ(message_of([] { at::normal(0, at::tensor({1.0F, -1.0F})); }), "normal: " + cause);
  EXPECT_EQ(values(at::normal(counting({3}), 0)), (Values{0, 1, 2}));
}

TEST(Random, MetaDrawsNothing) {
  const at::Generator generator = at::make_generator(1);
  at::randn({100}, generator, at::kMeta);
  EXPECT_EQ(values(generator.get_state()), values(at::make_generator(1).get_state()));
}

TEST(Random, TheFirstStateFormatStillOpens) {
  const at::Generator generator = at::make_generator();
  generator.set_state(at::tensor<uint8_t>(
      {'A', 'M', 'P', 'X', 1, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(values(at::rand({4}, generator)),
            values(at::rand({12}, at::make_generator(5)).narrow(0, 8, 4)));
}

TEST(CustomGenerator, IsRefusedUntilItIsRegistered) {
  const at::Generator generator = at::make_generator<Twister>(1);
  EXPECT_THROW(at::rand({1}, generator), at::NotImplementedError);
  const auto registration = at::register_generators<at::CustomGenerator<std::mt19937>>();
  EXPECT_TRUE(fails_with("register_generators", [&] { at::rand({1}, generator); }));
}

TEST(CustomGenerator, GivesWhatTheTemplatesGiveOnItsEngine) {
  const auto registration = at::register_generators<Twister>();
  const at::Generator generator = at::make_generator<Twister>(3);
  std::mt19937_64 engine(3);
  for (const double x : values(at::empty({700}, at::kDouble).uniform_(2, 5, generator))) {
    ASSERT_EQ(x, Uniform<double>(2, 5)(engine));
  }
  EXPECT_EQ(at::randint(1000, {1}, generator).item<int64_t>(), UniformInteger(0, 1000)(engine));
  EXPECT_EQ(at::normal(1, 2, {1}, generator, at::kDouble).item<double>(),
            Normal<double>(1, 2)(engine));
}

TEST(CustomGenerator, ServesEveryFormOfEveryDistribution) {
  const auto registration = at::register_generators<Twister>();
  int served = 0;
  for (const at::Operator* op : at::all_operators()) {
    const at::Generator generator = at::make_generator<Twister>(1);
    at::Stack stack;
    bool is_random = false;
    bool draws_only_in_training = false;
    int64_t next_integer = 2;
    for (const at::SchemaArgument& argument : op->schema().arguments) {
      at::IValue& value = stack.emplace_back();
      if (argument.type == at::SchemaType::Tensor)
        value = std::string_view(argument.name) == "high" ? at::full({}, 2) : at::full({2}, 0.5);
      if (argument.type == at::SchemaType::Int) value = next_integer++;
      if (argument.type == at::SchemaType::IntList) value = Shape{2};
      if (argument.type == at::SchemaType::Float) value = 0.5;
      if (argument.type == at::SchemaType::Bool) value = false;
      if (argument.type == at::SchemaType::Generator) value = generator;
      is_random |= argument.type == at::SchemaType::Generator;
      draws_only_in_training |= argument.marks_training();
    }
    if (!is_random || draws_only_in_training) continue;
    const std::string_view schema = op->schema().text;
    if (schema.starts_with("aten::_missing")) continue;  // It stands for others, and never runs.
    if (schema.starts_with("aten::multinomial.out")) stack.back() = at::empty({2}, at::kLong);
    const Values before = values(generator.get_state());
    op->call_boxed(stack);
    EXPECT_NE(values(generator.get_state()), before) << op->schema().text;
    ++served;
  }
  EXPECT_GE(served, 35);
}

}  // namespace
