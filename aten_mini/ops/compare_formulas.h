#pragma once

#include <aten_mini/ops/elementary.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Equal : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a == b;
  }
};

struct NotEqual : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a != b;
  }
};

struct Less : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a < b;
  }
};

struct LessEqual : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a <= b;
  }
};

struct Greater : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a > b;
  }
};

struct GreaterEqual : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a >= b;
  }
};

struct IsNan : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()([[maybe_unused]] T x) const {
    if constexpr (is_floating<T>) {
      return is_nan(x);
    } else {
      return false;
    }
  }
};

struct IsInf : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()([[maybe_unused]] T x) const {
    if constexpr (is_floating<T>) {
      return abs(x) == infinity<T>();
    } else {
      return false;
    }
  }
};

struct IsFinite : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()([[maybe_unused]] T x) const {
    if constexpr (is_floating<T>) {
      return abs(x) < infinity<T>();
    } else {
      return true;
    }
  }
};

struct LogicalAnd : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a != T(0) && b != T(0);
  }
};

struct LogicalOr : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a != T(0) || b != T(0);
  }
};

struct LogicalXor : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return (a != T(0)) != (b != T(0));
  }
};

struct LogicalNot : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T x) const {
    return x == T(0);
  }
};

struct BitwiseAnd : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return T(a & b);
  }
};

struct BitwiseOr : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return T(a | b);
  }
};

struct BitwiseXor : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return T(a ^ b);
  }
};

struct BitwiseNot : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return T(~x);
  }
};

struct BoolNot : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return select(x == T(0), T(1), T(0));
  }
};

struct SignBit : Algebraic {
  template <class T>
  AT_HOST_DEVICE auto operator()(T x) const {
    if constexpr (is_floating<T>) {
      return copysign(T(1), x) < T(0);
    } else {
      return x < T(0);
    }
  }
};

template <class T>
inline constexpr int kWidth = 8 * sizeof(element_t<T>);

/// A count that is negative or too large shifts all bits out.
struct ShiftLeft : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T bits) const {
    const T valid = bits & T(kWidth<T> - 1);
    return select(valid == bits, shift_left(x, valid), T(0));
  }
};

struct ShiftRight : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T bits) const {
    const T valid = bits & T(kWidth<T> - 1);
    return select(valid == bits, shift_right(x, valid), select(x < T(0), T(-1), T(0)));
  }
};

}  // namespace at::inline mini::formula
