// Each kernel on narrow weights, beside plain loops. These tests also run under emulation, where
// those in Python cannot.

#include <gtest/gtest.h>

#include <aten_mini/ops/packed/narrow.h>

#include "helpers.h"

namespace at {
namespace {

struct Sizes {
  int64_t m, k, n;
};

constexpr Sizes kSizes[] = {{1, 1, 1},   {1, 97, 70}, {2, 32, 16},   {3, 7, 33},  {4, 64, 5},
                            {5, 33, 17}, {6, 96, 40}, {13, 515, 65}, {61, 40, 37}};

/// Whole numbers from `low` to `high`. The first rows are all one end, and each block starts low.
Tensor whole_numbers(int64_t rows, int64_t columns, int64_t low, int64_t high) {
  Tensor values = randint(low, high + 1, {rows, columns});
  values.slice(0, 1, 2).fill_(low);
  values.slice(0, 2, 3).fill_(high);
  values.slice(1, 0, columns, 32).fill_(low);
  return values;
}

/// x times the transpose of `weight`, in float64.
Tensor plain_product(const Tensor& x, const Tensor& weight) {
  const Tensor left = x.to(kDouble);
  const Tensor right = weight.to(kDouble);
  Tensor sums = zeros({x.size(0), weight.size(0)}, kDouble);
  const auto a = left.accessor<double, 2>();
  const auto b = right.accessor<double, 2>();
  auto c = sums.accessor<double, 2>();
  for (int64_t i = 0; i < x.size(0); ++i) {
    for (int64_t j = 0; j < weight.size(0); ++j) {
      for (int64_t k = 0; k < x.size(1); ++k) c[i][j] += a[i][k] * b[j][k];
    }
  }
  return sums;
}

Tensor multiply(Format format, const Tensor& x, const Tensor& weight, ScalarType dtype,
                const std::optional<Tensor>& scales = {},
                const std::optional<Tensor>& zero_point = {}) {
  const auto number = static_cast<int64_t>(format);
  return _narrow_linear({}, x, _pack_narrow(weight, scales, {}, number, 1), {}, zero_point, {}, {},
                        {}, weight.size(0), number, 0, 0, 0, {}, dtype)
      .to(kDouble);
}

TEST(CpuNarrow, IntegerSumsAreExact) {
  for (const auto [m, k, n] : kSizes) {
    const Tensor weight = whole_numbers(n, k, -128, 127).to(kChar);
    for (const int64_t low : {-128, 0}) {
      const Tensor x = whole_numbers(m, k, low, low + 255).to(low < 0 ? kChar : kByte);
      for (const int64_t zero : {low, low + 255}) {
        EXPECT_TRUE(multiply(Format::Int8, x, weight, kInt, {}, full({}, zero))
                        .equal(plain_product(x.to(kLong) - zero, weight)));
        const Tensor nibbles = floor_divide(weight, 16);
        EXPECT_TRUE(multiply(Format::Int4Sums, x, nibbles, kFloat, ones({n, 1}), full({m}, zero))
                        .equal(plain_product(x.to(kLong) - zero, nibbles)));
      }
    }
  }
}

TEST(CpuNarrow, WholeNumbersComeThroughEveryFormatOfFloats) {
  for (const auto [m, k, n] : kSizes) {
    const Tensor x = whole_numbers(m, k, -127, 127).to(kFloat);
    for (const Format format :
         {Format::BFloat16, Format::Float16, Format::Int8Blocks, Format::Int4Blocks}) {
      const auto number = static_cast<int64_t>(format);
      const Tensor weight = whole_numbers(n, k, -127, 127).to(kFloat);
      const Tensor held =
          _narrow_rows(_pack_narrow(weight, {}, {}, number, 1), arange(n), {n, k}, number, kFloat);
      EXPECT_TRUE(allclose(held, weight, 0, format == Format::Int4Blocks ? 23 : 1));
      EXPECT_TRUE(allclose(multiply(format, x, weight, kFloat), plain_product(x, held), 1e-6, 1))
          << "format " << number << ", " << m << " rows";
    }
    for (const Format format : {Format::Int8Groups, Format::Int4Groups}) {
      const int64_t half = format == Format::Int8Groups ? 128 : 8;
      const Tensor weight = whole_numbers(n, k, -half, half - 1).to(kChar);
      EXPECT_TRUE(
          multiply(format, x, weight, kFloat, ones({n, 1})).equal(plain_product(x, weight)));
    }
  }
}

}  // namespace
}  // namespace at
