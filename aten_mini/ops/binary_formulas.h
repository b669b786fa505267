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

}  // namespace at::inline mini::formula
