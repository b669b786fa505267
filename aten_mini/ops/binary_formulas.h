#pragma once

#include <aten_mini/ops/unary_formulas.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Add : Algebraic {
  static constexpr int kConstants = 1;

  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b, T alpha) const {
    return fma(b, alpha, a);
  }
};

struct Mul : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return a * b;
  }
};

struct Div : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    static_assert(is_floating<T>, "true division promotes integers");
    return a / b;
  }
};

struct DivTrunc : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    if constexpr (is_floating<T>) {
      return trunc(a / b);
    } else {
      return quotient(a, b);
    }
  }
};

template <class T>
AT_HOST_DEVICE auto signs_differ(T rest, T divisor) {
  return rest != T(0) && (rest < T(0)) != (divisor < T(0));
}

/// Python's `//`. For floats that is not floor(a / b), whose quotient may round up to an integer.
struct DivFloor : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    const T zero(0);
    const T one(1);
    if constexpr (is_floating<T>) {
      const T rest = fmod(a, b);
      const T towards_zero = (a - rest) / b;
      const T estimate = select(signs_differ(rest, b), towards_zero - one, towards_zero);
      // The estimate is an integer but for the rounding of its division.
      const T below = floor(estimate);
      const T nearest = select(estimate - below > T(0.5), below + one, below);
      const T plain = a / b;
      return select(b == zero, plain, select(estimate == zero, copysign(zero, plain), nearest));
    } else if constexpr (std::is_unsigned_v<element_t<T>>) {
      return quotient(a, b);
    } else {
      const T towards_zero = quotient(a, b);
      const T rest =
          fma(fma(towards_zero, b, zero), T(-1), a);  // by fma, which wraps on numbers too
      return towards_zero - select(signs_differ(rest, b), one, zero);
    }
  }
};

/// The rest has the dividend's sign.
struct Fmod : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    if constexpr (is_floating<T>) {
      return fmod(a, b);
    } else {
      return fma(fma(quotient(a, b), b, T(0)), T(-1), a);
    }
  }
};

/// The rest has the divisor's sign.
struct Remainder : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    const T rest = Fmod()(a, b);
    return select(signs_differ(rest, b), T(rest + b), rest);
  }
};

struct Pow {
  template <class T>
  AT_HOST_DEVICE T operator()(T base, T exponent) const {
    if constexpr (is_floating<T>) {
      return pow(base, exponent);
    } else if constexpr (std::is_unsigned_v<element_t<T>>) {
      return whole_power(base, exponent);
    } else {
      // Only 1 and -1 have an inverse, which is themselves.
      const auto is_inverse = exponent < T(0);
      const T power = whole_power(base, select(is_inverse, T(exponent & T(1)), exponent));
      return select(is_inverse && abs(base) != T(1), T(0), power);
    }
  }
};

struct Square : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x * x;
  }
};

struct Cube : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x * x * x;
  }
};

struct Atan2 {
  template <class T>
  AT_HOST_DEVICE T operator()(T y, T x) const {
    return atan2(y, x);
  }
};

struct Maximum : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return maximum(a, b);
  }
};

struct Minimum : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return minimum(a, b);
  }
};

struct Clamp : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T low, T high) const {
    return minimum(maximum(x, low), high);
  }
};

/// From the nearer end, so that both are exact.
struct Lerp : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T start, T end, T weight) const {
    const auto is_near_start = abs(weight) < T(0.5);
    return fma(select(is_near_start, weight, weight - T(1)), end - start,
               select(is_near_start, start, end));
  }
};

struct Addcmul : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T a, T b, T value) const {
    return x + value * a * b;
  }
};

struct Addcdiv : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T a, T b, T value) const {
    return x + value * a / b;
  }
};

struct Where : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T condition, T if_true, T if_false) const {
    return select(condition != T(0), if_true, if_false);
  }
};

struct MaskedFill : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T mask, T value) const {
    return select(mask != T(0), value, x);
  }
};

/// Operands whose squares would leave the range are scaled by a power of two first.
struct Hypot : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    constexpr double kLimit = is_single<T> ? 0x1p50 : 0x1p450;
    constexpr double kFactor = is_single<T> ? 0x1p100 : 0x1p600;
    const T size = abs(a) + abs(b);
    if (!any(!(size < T(kLimit)) || (size < T(1 / kLimit) && size > T(0)))) {
      return sqrt(fma(a, a, b * b));
    }
    const T scale =
        select(size < T(kLimit), select(size < T(1 / kLimit), T(kFactor), T(1)), T(1 / kFactor));
    const T x = a * scale;
    const T y = b * scale;
    return select(abs(a) == infinity<T>() || abs(b) == infinity<T>(), infinity<T>(),
                  sqrt(fma(x, x, y * y)) / scale);
  }
};

struct CopySign : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T sign) const {
    return copysign(x, sign);
  }
};

/// NaN only if both are.
struct LargerNumber {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return select(b > a || is_nan(a), b, a);
  }
};

struct SmallerNumber {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return select(b < a || is_nan(a), b, a);
  }
};

struct Heaviside {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T at_zero) const {
    return select(x == T(0), at_zero, select(x > T(0), T(1), T(0)));
  }
};

/// x 2^n for a whole n, where the power alone may be out of range.
struct Ldexp : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T n) const {
    const T most(is_single<T> ? 126 : 1022);
    T rest = n;
    T result = x;
    // Three factors cover the whole range.
    for (int i = 0; i == 0 || (i < 3 && any(rest != T(0))); ++i) {
      const T step = clamp(rest, -most, most);
      result = result * exp2(step);
      rest = rest - step;
    }
    return result;
  }
};

/// Takes a step of about one place, which the rounding to the result's dtype makes exact. So it
/// serves 16-bit floats too: `share` is 5/8 of the dtype's epsilon, and `least` and `most` are its
/// extreme magnitudes. Small numbers and `least` are scaled by 2^100, so that no step is subnormal.
struct NextAfter {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T towards, T share, T least, T most) const {
    const auto is_small = abs(x) < T(1);
    const T scaled = select(is_small, x * T(0x1p100), x);
    const T step = maximum(abs(scaled) * share, select(is_small, least, T(0)));
    const T moved = select(towards > x, scaled + step, scaled - step);
    const T next = select(is_small, moved * T(0x1p-100), moved);
    const T finite = copysign(select(abs(x) > most, most, next), select(x == T(0), towards, x));
    return select(x < towards || x > towards, finite, select(is_nan(x), x, towards));
  }
};

struct Gcd : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    using Element = element_t<T>;
    const auto euclid = [](Element first, Element second) {
      using Unsigned = std::make_unsigned_t<Element>;
      auto x = static_cast<Unsigned>(first);
      for (auto y = static_cast<Unsigned>(second); y != 0;) {
        const auto rest = static_cast<Unsigned>(x % y);
        x = y;
        y = rest;
      }
      return static_cast<Element>(x);
    };
    return map_lanes(euclid, abs(a), abs(b));
  }
};

struct Lcm : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    const T divisor = Gcd()(a, b);
    return abs(fma(quotient(a, select(divisor == T(0), T(1), divisor)), b, T(0)));
  }
};

}  // namespace at::inline mini::formula
