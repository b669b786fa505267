#pragma once

#include <cstdint>

namespace helpers {

/// The distance from `exact` in units of the last place of `got`'s type there. It is infinite if
/// only one is NaN, or if they are zeros of different signs.
double ulps_between(float got, double exact);
double ulps_between(double got, long double exact);

/// The largest error so far, to within 0.002 ulp.
struct WorstError {
  void update(const float* arguments, const float* results, int64_t count, double (*exact)(double));
  void update(const double* arguments, const double* results, int64_t count,
              long double (*exact)(long double));

  double ulps = 0;
  double argument = 0;
};

}  // namespace helpers
