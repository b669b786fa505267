#pragma once

#include <aten_mini/ops/elementary.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Equal {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a == b;
  }
};

struct NotEqual {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a != b;
  }
};

struct Less {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a < b;
  }
};

struct LessEqual {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a <= b;
  }
};

struct Greater {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a > b;
  }
};

struct GreaterEqual {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a >= b;
  }
};

struct IsNan {
  template <class T>
  AT_HOST_DEVICE auto operator()(T x) const {
    return is_nan(x);
  }
};

struct IsInf {
  template <class T>
  AT_HOST_DEVICE auto operator()(T x) const {
    if constexpr (is_floating<T>) {
      return abs(x) == infinity<T>();
    } else {
      return is_nan(x);
    }
  }
};

struct IsFinite {
  template <class T>
  AT_HOST_DEVICE auto operator()(T x) const {
    if constexpr (is_floating<T>) {
      return abs(x) < infinity<T>();
    } else {
      return !is_nan(x);
    }
  }
};

struct LogicalAnd {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a != T(0) && b != T(0);
  }
};

struct LogicalOr {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a != T(0) || b != T(0);
  }
};

struct LogicalXor {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return (a != T(0)) != (b != T(0));
  }
};

struct LogicalNot {
  template <class T>
  AT_HOST_DEVICE auto operator()(T x) const {
    return x == T(0);
  }
};

struct BitwiseAnd {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return T(a & b);
  }
};

struct BitwiseOr {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return T(a | b);
  }
};

struct BitwiseXor {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    return T(a ^ b);
  }
};

struct BitwiseNot {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return T(~x);
  }
};

struct BoolNot {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return select(x == T(0), T(1), T(0));
  }
};

}  // namespace at::inline mini::formula
