#pragma once

#include <aten_mini/ops/formula.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Add {
  static constexpr int kConstants = 1;

  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b, T alpha) const {
    return fma(b, alpha, a);
  }
};

struct Mul {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return a * b;
  }
};

struct Div {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    static_assert(is_floating<T>, "true division promotes integers");
    return a / b;
  }
};

struct DivTrunc {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    if constexpr (is_floating<T>) {
      return trunc(a / b);
    } else {
      return quotient(a, b);
    }
  }
};

/// Python's `//`. For floats that is not floor(a / b), whose quotient may round up to an integer.
struct DivFloor {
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

 private:
  template <class T>
  static AT_HOST_DEVICE auto signs_differ(T rest, T divisor) {
    return rest != T(0) && (rest < T(0)) != (divisor < T(0));
  }
};

}  // namespace at::inline mini::formula
