#pragma once

#include <aten_mini/ops/elementary.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Abs : OnSignAlone {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return abs(x);
  }
};

struct Neg : OnSignAlone {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    if constexpr (is_floating<T>) {
      return -x;
    } else {
      return fma(x, T(-1), T(0));
    }
  }
};

/// 0 for NaN.
struct Sign : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return select(x > T(0), T(1), select(x < T(0), T(-1), T(0)));
  }
};

struct Floor : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    if constexpr (is_floating<T>) {
      return floor(x);
    } else {
      return x;
    }
  }
};

struct Ceil : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    if constexpr (is_floating<T>) {
      return ceil(x);
    } else {
      return x;
    }
  }
};

struct Round : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    if constexpr (is_floating<T>) {
      return rint(x);
    } else {
      return x;
    }
  }
};

struct Trunc : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    if constexpr (is_floating<T>) {
      return trunc(x);
    } else {
      return x;
    }
  }
};

struct RoundToFraction : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T parts) const {
    return rint(x * parts) / parts;
  }
};

struct RoundToMultiple : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T unit) const {
    return rint(x / unit) * unit;
  }
};

struct NanToNum : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, [[maybe_unused]] T nan, [[maybe_unused]] T positive,
                              [[maybe_unused]] T negative) const {
    if constexpr (is_floating<T>) {
      return select(is_nan(x), nan,
                    select(x == infinity<T>(), positive, select(x == -infinity<T>(), negative, x)));
    } else {
      return x;
    }
  }
};

struct Reciprocal : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return T(1) / x;
  }
};

struct Rsqrt : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return T(1) / sqrt(x);
  }
};

struct Sqrt : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return sqrt(x);
  }
};

struct Exp {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return exp(x);
  }
};

struct Expm1 {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return expm1(x);
  }
};

struct Log {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return log(x);
  }
};

struct Log1p {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return log1p(x);
  }
};

struct Log2 {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return log2(x);
  }
};

struct Log10 {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return log10(x);
  }
};

struct Sin {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return sin(x);
  }
};

struct Cos {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return cos(x);
  }
};

struct Tan {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return tan(x);
  }
};

struct Asin {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return asin(x);
  }
};

struct Acos {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return acos(x);
  }
};

struct Atan {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return atan(x);
  }
};

struct Sinh {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return sinh(x);
  }
};

struct Cosh {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return cosh(x);
  }
};

struct Tanh {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return tanh(x);
  }
};

struct Asinh {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return asinh(x);
  }
};

struct Acosh {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return acosh(x);
  }
};

struct Atanh {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return atanh(x);
  }
};

struct Erf {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return erf(x);
  }
};

struct Frac {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x - trunc(x);
  }
};

struct Exp2 {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return exp2(x);
  }
};

}  // namespace at::inline mini::formula
