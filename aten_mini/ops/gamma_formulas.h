#pragma once

#include <aten_mini/ops/special_formulas.h>

// The gamma function and its relatives. See Note [Formulas]. Those whose number of steps depends on
// the arguments work lane by lane, in float64.

namespace at::inline mini::formula {

/// Below 8, the recurrence leads to within a half of 2, so that both zeros stay accurate.
/// Stirling's series serves from there on, and the reflection formula below 0.
struct LogGamma : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T one(1);
    const T a = select(x < T(0), one - x, x);
    const T n = rint(a);
    const T t = a - n;
    T product = select(n < one, a * (a + one), select(n == one, a, one));
    for (int i = 2; i < 8; ++i) product = select(n > T(i), product * (t + T(i)), product);
    const auto is_large = a > T(8);
    const T logarithm = log(select(is_large, a, product));
    const T small = fma(t, fit::log_gamma(t), select(n <= one, -logarithm, logarithm)) + T(0);
    const T inverse = one / a;
    const T series = fma(inverse, fit::stirling(inverse * inverse), T(0.4189385332046727));
    T result = select(is_large, fma(a - T(0.5), logarithm - one, series), small);
    if (any(x < T(0))) {
      result = select(x < T(0), -log(abs(special::small_sine(x - rint(x)))) - result, result);
    }
    return select(abs(x) == infinity<T>() || (x < T(0) && x == rint(x)), infinity<T>(), result);
  }
};

/// By the recurrence, from the asymptotic series 8 further on.
struct Digamma : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T one(1);
    const T a = select(x < T(0), one - x, x);
    const T inverse = one / (a + T(8));
    const T z = inverse * inverse;
    T rest = fma(z, fit::digamma_tail(z), T(0.5) * inverse);
    for (int i = 8; i-- > 1;) rest = rest + one / (a + T(i));
    const T result = log(a + T(8)) - rest - one / a;
    if (!any(x < T(0))) return result;
    const T r = x - rint(x);
    const T cotangent = special::small_sine(T(0.5) - abs(r)) / special::small_sine(r);
    const T reflected = fma(cotangent, T(-special::kPi), result);
    return select(x < T(0), select(r == T(0), special::not_a_number<T>(), reflected), result);
  }
};

/// The derivative of `Digamma`, by the same route. The series has Bernoulli's numbers.
struct Trigamma : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T one(1);
    const T a = select(x < T(0), one - x, x);
    const T inverse = one / (a + T(8));
    const T z = inverse * inverse;
    const T series = fit::horner(z, 1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66,
                                 -691.0 / 2730, 7.0 / 6, -3617.0 / 510);
    T result = fma(z, fma(inverse, series, T(0.5)), inverse);
    for (int i = 8; i-- > 0;) result = result + one / ((a + T(i)) * (a + T(i)));
    if (!any(x < T(0))) return result;
    const T sine = special::small_sine(x - rint(x));
    return select(x < T(0), one / (sine * sine) - result, result);
  }
};

namespace special {

/// A whole `s` needs no logarithm.
AT_HOST_DEVICE double inverse_power(double base, double s) {
  if (s > 16 || s != rint(s)) return pow(base, -s);
  const double inverse = 1 / base;
  double power = inverse;
  for (auto rest = static_cast<int>(s); rest > 1; --rest) power *= inverse;
  return power;
}

/// The sum of (q + k)^-s, for s above 1 and q above 0: some terms, and Euler and Maclaurin's tail.
AT_HOST_DEVICE double zeta_series(double s, double q) {
  double sum = 0;
  for (; q < 8 + s; q += 1) {
    const double term = inverse_power(q, s);
    sum += term;
    if (term <= 0x1p-60 * sum) return sum;
  }
  // The Bernoulli numbers B(2k) over (2k)!.
  constexpr double kFactors[] = {1.0 / 12,
                                 -1.0 / 720,
                                 1.0 / 30240,
                                 -1.0 / 1209600,
                                 1.0 / 47900160,
                                 -691 / 1307674368000.0,
                                 1 / 74724249600.0,
                                 -3617 / 10670622842880000.0,
                                 43867 / 5109094217170944000.0};
  const double last = inverse_power(q, s);
  if (last == 0) return sum + pow(q, 1 - s) / (s - 1);
  const double inverse = 1 / q;
  double tail = q / (s - 1) + 0.5;
  double derivative = s * inverse;
  for (const double factor : kFactors) {
    tail += factor * derivative;
    derivative *= (s + 1) * inverse * ((s + 2) * inverse);
    s += 2;
  }
  return sum + last * tail;
}

AT_HOST_DEVICE double zeta(double s, double q) {
  if (s == 1) return infinity<double>();
  if (!(s > 1) || is_nan(q)) return not_a_number<double>();
  if (q <= 0 && q == floor(q)) return infinity<double>();
  if (q < 0 && s != floor(s)) return not_a_number<double>();
  // The negative terms are the start of another such sum.
  const double sign = s == 2 * floor(s / 2) ? 1 : -1;
  const double first = q < 0 ? q - floor(q) : q;
  double sum = 0;
  for (int part = 0; part < (q < 0 ? 3 : 1); ++part) {
    const double series = zeta_series(s, part == 0 ? first : part == 1 ? ceil(q) - q : 1 - q);
    sum += part == 0 ? series : part == 1 ? sign * series : -sign * series;
  }
  return sum;
}

/// The regularised incomplete gamma function, or with `is_upper` its complement. The sums end
/// at a term of less than `tolerance` of them.
AT_HOST_DEVICE double incomplete_gamma(double a, double x, bool is_upper, double tolerance) {
  const auto from_lower = [is_upper](double p) { return is_upper ? 1 - p : p; };
  const double endless = infinity<double>();
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || a == endless))) return not_a_number<double>();
  if (a == 0 || x == endless) return from_lower(1);
  if (x == 0 || a == endless) return from_lower(0);
  const double excess = (x - a) / a;
  if (a > 0x1p26) {
    // The cube root of the variable is as good as normal, where the sums would take too long.
    const double z = (expm1(log1p(excess) / 3) + 1 / (9 * a)) * 3 * sqrt(a);
    return Ndtr()(is_upper ? -z : z);
  }
  // x^a e^-x / Gamma(a). For a large a, the leading terms of its logarithm cancel.
  const double scale = a < 16 || abs(excess) > 0.5
                           ? exp(a * log(x) - x - LogGamma()(a))
                           : exp(a * (log1p(excess) - excess) - fit::stirling(1 / (a * a)) / a) *
                                 sqrt(a / (2 * kPi));
  if (x < a + 4) {
    double term = 1;
    double sum = 1;
    for (double k = a + 1; term > tolerance * sum; k += 1) sum += term *= x / k;
    return from_lower(minimum(scale / a * sum, 1.0));
  }
  // Legendre's continued fraction, as a series of the differences between its convergents.
  double divisor = x + 1 - a;
  double ratio = 1 / divisor;
  double step = ratio;
  double sum = step;
  for (double k = 1; abs(step) > tolerance * sum; k += 1) {
    const double numerator = k * (a - k) * ratio;
    divisor += 2;
    ratio = 1 / (divisor + numerator);
    sum += step *= -numerator * ratio;
  }
  return is_upper ? scale * sum : 1 - scale * sum;
}

}  // namespace special

/// Hurwitz's.
struct Zeta : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T s, T q) const {
    using E = element_t<T>;
    return map_lanes([](E a, E b) { return static_cast<E>(special::zeta(a, b)); }, s, q);
  }
};

/// From the second derivative of digamma on.
struct Polygamma : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T order) const {
    using E = element_t<T>;
    const auto derivative = [](E place, E n) {
      double factor = -1;
      for (double k = 1; k <= n && abs(factor) < infinity<double>(); k += 1) factor *= -k;
      return static_cast<E>(factor * special::zeta(static_cast<double>(n) + 1, place));
    };
    return map_lanes(derivative, x, order);
  }
};

struct IncompleteGamma : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T x, T is_upper) const {
    using E = element_t<T>;
    return map_lanes(
        [](E shape, E end, E flag) {
          // Room is left for a long tail, and for what the complement cancels.
          const double tolerance = sizeof(E) == sizeof(float) ? 0x1p-36 : 0x1p-53;
          return static_cast<E>(special::incomplete_gamma(shape, end, flag != 0, tolerance));
        },
        a, x, is_upper);
  }
};

}  // namespace at::inline mini::formula
