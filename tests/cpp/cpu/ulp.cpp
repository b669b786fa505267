#include "ulp.h"

#include <algorithm>
#include <cmath>

namespace helpers {

double ulps_between(float got, double exact) {
  if (std::isnan(got) || std::isnan(exact))
    return std::isnan(got) == std::isnan(exact) ? 0 : INFINITY;
  if (got == 0 && exact == 0) return std::signbit(got) == std::signbit(exact) ? 0 : INFINITY;
  // Infinity counts as the float after the largest.
  const double target = std::clamp(exact, -0x1p128, 0x1p128);
  const double size = std::clamp(std::abs(target), 0x1p-126, 0x1p127);
  const auto power = __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, size) >> 52 << 52);
  return std::abs(std::clamp<double>(got, -0x1p128, 0x1p128) - target) / (power * 0x1p-23);
}

void WorstError::update(const float* arguments, const float* results, int64_t count,
                        double (*exact)(double)) {
  for (int64_t i = 0; i < count; ++i) {
    const double error = ulps_between(results[i], exact(arguments[i]));
    if (error > ulps) *this = {error, arguments[i]};
  }
}

}  // namespace helpers
