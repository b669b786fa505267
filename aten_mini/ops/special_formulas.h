#pragma once

#include <aten_mini/ops/special_fits.h>

// The special functions, but for those of gamma_formulas.h. See Note [Formulas].

namespace at::inline mini::formula {
namespace special {

inline constexpr double kPi = 3.141592653589793;
inline constexpr double kRootOfHalf = 0.7071067811865476;

template <class T>
AT_HOST_DEVICE T not_a_number() {
  return T(__builtin_nan(""));
}

/// e^(a^2) erfc(a), for an a that is not negative.
template <class T>
AT_HOST_DEVICE T scaled_erfc(T a) {
  const T limited = clamp(a, T(0), T(0x1p60));
  const T share = limited / (limited + T(3));
  return fma(share, fit::scaled_erfc(share + share - T(1)), T(1)) * T(0.5) / (a + T(0.5));
}

/// e^(factor x^2) for a power of two as the factor, with what the rounding of the square loses.
template <class T>
AT_HOST_DEVICE T exp_of_square(T x, double factor) {
  const T a = clamp(abs(x), T(0), T(40));
  const T rounder(is_single<T> ? 0x1p17 : 0x1p32);
  const T high = a + rounder - rounder;  // so short that its square is exact
  const T square = a * a;
  const T lost = fma(a - high, a + high, high * high - square);
  return exp(square * T(factor)) * fma(lost, T(factor), T(1));
}

/// erfinv(x), given 1 - |x| with all its digits.
template <class T>
AT_HOST_DEVICE T inverse_erf(T x, T complement) {
  const T w = -log(complement * (T(2) - complement));
  const T near = x * fit::inverse_erf(w - T(3));
  if (!any(w > T(6))) return near;
  const T root = sqrt(-log(complement));
  const T far = root * fit::inverse_erf_tail(T(1) / sqrt(root) - T(13.0 / 32));
  return select(w > T(6), copysign(far, x), near);
}

/// sin(pi r) / pi, for |r| up to a half.
template <class T>
AT_HOST_DEVICE T small_sine(T r) {
  const T z = r * r;
  return fma(r * z, fit::sinc(z), r);
}

/// The modified Bessel function of the first kind, of order 0 or 1, times e^-|x| if `IsScaled`.
template <int Order, bool IsScaled>
struct BesselI : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T a = abs(x);
    const auto is_far = a > T(8);
    const T z = a * a * T(1.0 / 64);
    T result = Order == 0 ? fma(z, fit::bessel_i0(z), T(1))
                          : fma(z, fit::bessel_i1(z), T(1)) * (a * T(0.5));
    if (IsScaled) result = result * exp(-a);
    if (any(is_far)) {
      const T t = T(16) / a - T(1);
      const T far = (Order == 0 ? fit::bessel_i0_tail(t) : fit::bessel_i1_tail(t)) / sqrt(a);
      result = select(is_far, IsScaled ? far : far * exp(a), result);
    }
    return Order == 0 ? result : select(x < T(0), -result, result);
  }
};

}  // namespace special

struct BesselI0 : special::BesselI<0, false> {};
struct BesselI1 : special::BesselI<1, false> {};
struct ScaledBesselI0 : special::BesselI<0, true> {};
struct ScaledBesselI1 : special::BesselI<1, true> {};

struct Erfc : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T tail = special::scaled_erfc(abs(x)) * special::exp_of_square(x, -1);
    return select(x < T(0), T(2) - tail, tail);
  }
};

struct ScaledErfc : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T tail = special::scaled_erfc(abs(x));
    if (!any(x < T(0))) return tail;
    return select(x < T(0), T(2) * special::exp_of_square(x, 1) - tail, tail);
  }
};

/// The standard normal distribution function.
struct Ndtr : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T tail = T(0.5) * special::scaled_erfc(abs(x) * T(special::kRootOfHalf)) *
                   special::exp_of_square(x, -0.5);
    return select(x > T(0), T(1) - tail, tail);
  }
};

struct LogNdtr : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T scaled = T(0.5) * special::scaled_erfc(abs(x) * T(special::kRootOfHalf));
    const T below = log(scaled) - T(0.5) * x * x;
    if (!any(x > T(0))) return below;
    return select(x > T(0), log1p(-scaled * special::exp_of_square(x, -0.5)), below);
  }
};

struct Erfinv : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return special::inverse_erf(x, T(1) - abs(x));
  }
};

struct Ndtri : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T p) const {
    const T twice = p + p;
    if (!any(p > T(0) && p < T(1))) {
      return select(p == T(0) || p == T(1), (twice - T(1)) * infinity<T>(),
                    special::not_a_number<T>());
    }
    return special::inverse_erf(twice - T(1), minimum(twice, T(2) - twice)) *
           T(2 * special::kRootOfHalf);
  }
};

struct Sinc : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T n = rint(x);
    const T ratio = special::small_sine(x - n) / x;
    const auto is_even = rint(n * T(0.5)) == n * T(0.5);
    return select(x == T(0), T(1), select(is_even, ratio, -ratio));
  }
};

struct SphericalBesselJ0 : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return select(x == T(0), T(1), select(abs(x) == infinity<T>(), T(0), sin(x) / x));
  }
};

/// A `limit` of minus infinity clamps nothing.
struct Logit : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T limit) const {
    const T p = select(x < limit, limit, select(x > T(1) - limit, T(1) - limit, x));
    return log(p / (T(1) - p));
  }
};

struct Entropy : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return select(x == T(0), T(0), select(x < T(0), -infinity<T>(), -x * log(x)));
  }
};

/// In the base whose natural logarithm is `unit`.
struct LogAddExp : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b, T unit, T per_unit) const {
    const T distance = select(a == b, T(0), abs(a - b));  // equal infinities have none
    return fma(log1p(exp(-distance * unit)), per_unit, maximum(a, b));
  }
};

struct XLogY : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T y) const {
    return select(x == T(0) && !is_nan(y), T(0), x * log(y));
  }
};

struct XLog1pY : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T y) const {
    return select(x == T(0) && !is_nan(y), T(0), x * log1p(y));
  }
};

}  // namespace at::inline mini::formula
