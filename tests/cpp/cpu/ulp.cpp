#include "ulp.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace helpers {
namespace {

constexpr int kRun = 256;

double ulp_at(double value) {
  const double size = std::clamp(std::abs(value), 0x1p-126, 0x1p127);
  return __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, size) >> 52 << 52) * 0x1p-23;
}

long double ulp_at(long double value) {
  return std::ldexp(1.0L, std::ilogb(std::clamp(std::abs(value), 0x1p-1022L, 0x1p1023L)) - 52);
}

/// Infinity counts as `beyond`, the number after the largest.
template <class Wider>
double distance(Wider got, Wider exact, Wider beyond) {
  if (std::isnan(got) || std::isnan(exact))
    return std::isnan(got) == std::isnan(exact) ? 0 : INFINITY;
  if (got == 0 && exact == 0) return std::signbit(got) == std::signbit(exact) ? 0 : INFINITY;
  const Wider target = std::clamp(exact, -beyond, beyond);
  return static_cast<double>(std::abs(std::clamp(got, -beyond, beyond) - target) / ulp_at(target));
}

/// Whether no result for a run of consecutive floats is further off than `ulps`. This is what makes
/// a full sweep take minutes and not hours: over so short a run the function is a parabola, which
/// five calls of the math library fit and confirm. False means only that each must be looked at.
bool is_surely_within(double ulps, const float* arguments, const float* results,
                      double (*exact)(double)) {
  const auto first = __builtin_bit_cast(uint32_t, arguments[0]);
  if (first % kRun != 0 || __builtin_bit_cast(uint32_t, arguments[kRun - 1]) != first + kRun - 1)
    return false;
  const double start = exact(arguments[0]);
  const double middle = exact(arguments[kRun / 2]);
  const double end = exact(arguments[kRun - 1]);
  if (std::isnan(start) && std::isnan(middle) && std::isnan(end)) {
    return std::all_of(results, results + kRun, [](float y) { return std::isnan(y); });
  }
  const auto is_beyond_floats = [](double y) { return y == 0 || std::abs(y) >= 0x1p128; };
  if (is_beyond_floats(start) && is_beyond_floats(middle) && is_beyond_floats(end)) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the signs of zeros count
    const bool are_equal = std::memcmp(results, results + 1, (kRun - 1) * sizeof(float)) == 0;
    return are_equal && ulps_between(results[0], start) == 0;
  }
  const double slope = (middle - start) / (kRun / 2.0);
  const double curve = ((end - start) / (kRun - 1) - slope) / (kRun / 2.0 - 1);
  const auto parabola = [=](int i) { return start + i * (slope + curve * (i - kRun / 2.0)); };
  const double ulp = std::min(ulp_at(start), ulp_at(end));
  for (const int i : {kRun / 5, kRun * 4 / 5}) {
    if (!(std::abs(parabola(i) - exact(arguments[i])) < 0.0005 * ulp) || (start < 0) != (end < 0))
      return false;
  }
  const double limit = (ulps + 0.001) * ulp;
  // In floats and by a sum, so that the compiler vectorises it.
  int misses = 0;
  const auto inverse = 1 / limit;
  for (int i = 0; i < kRun; ++i) {
    misses += std::abs(static_cast<float>((results[i] - parabola(i)) * inverse)) <= 1 ? 0 : 1;
  }
  return misses == 0;
}

}  // namespace

double ulps_between(float got, double exact) { return distance<double>(got, exact, 0x1p128); }

double ulps_between(double got, long double exact) {
  return distance<long double>(got, exact, 0x1p1024L);
}

void WorstError::update(const float* arguments, const float* results, int64_t count,
                        double (*exact)(double)) {
  for (int64_t first = 0; first < count; first += kRun) {
    if (first + kRun <= count && is_surely_within(ulps, arguments + first, results + first, exact))
      continue;
    for (int64_t i = first; i < std::min(first + kRun, count); ++i) {
      const double error = ulps_between(results[i], exact(arguments[i]));
      if (error > ulps) *this = {error, arguments[i]};
    }
  }
}

void WorstError::update(const double* arguments, const double* results, int64_t count,
                        long double (*exact)(long double)) {
  for (int64_t i = 0; i < count; ++i) {
    const double error = ulps_between(results[i], exact(arguments[i]));
    if (error > ulps) *this = {error, arguments[i]};
  }
}

}  // namespace helpers
