#pragma once

#include <aten_mini/ops/elementary.h>

// Note [Reduction formulas]
// A reduction is an empty struct with these member templates, over T as in Note [Formulas]:
//
//   T identity()                             the result for no elements, before `finish`
//   T map(T x, T constants...)               optional: applied to each element
//   T combine(T a, T b)                      associative and commutative, up to rounding
//   T finish(T total, T count, T constants...)   optional: applied to each result
//
// `map` and `finish` take either all of the operator's constants or none. A formula whose totals of
// zeros and ones could wrap in 8 bits sets `kCountsBools`, and then reduces bools in int64.

namespace at::inline mini::formula {

struct Sum {
  static constexpr bool kCountsBools = true;

  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(0);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return a + b;
  }
};

/// The first or the last value of a compute dtype.
template <class T, bool IsHighest>
AT_HOST_DEVICE T end_of_range() {
  using Element = element_t<T>;
  if constexpr (is_floating<T>) {
    return IsHighest ? infinity<T>() : -infinity<T>();
  } else {
    constexpr auto kHighest =
        static_cast<Element>(~0ULL >> (64 - 8 * sizeof(Element) + std::is_signed_v<Element>));
    return T(IsHighest ? kHighest : static_cast<Element>(~kHighest));
  }
}

struct Mean : Sum {
  template <class T>
  AT_HOST_DEVICE T finish(T total, T count) const {
    return total / count;
  }
};

struct Product {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(1);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return a * b;
  }
};

struct Largest {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return end_of_range<T, false>();
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return maximum(a, b);
  }
};

struct Smallest {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return end_of_range<T, true>();
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return minimum(a, b);
  }
};

struct Any {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(0);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return maximum(a, b);
  }
};

struct All {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(1);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return minimum(a, b);
  }
};

struct EuclideanNorm : Sum {
  template <class T>
  AT_HOST_DEVICE T map(T x) const {
    return x * x;
  }
  template <class T>
  AT_HOST_DEVICE T finish(T total, T /*count*/) const {
    return sqrt(total);
  }
};

struct PowerNorm : Sum {
  template <class T>
  AT_HOST_DEVICE T map(T x, T order) const {
    return pow(abs(x), order);
  }
  template <class T>
  AT_HOST_DEVICE T finish(T total, T /*count*/, T order) const {
    return pow(total, T(1) / order);
  }
};

struct AbsoluteSum : Sum {
  template <class T>
  AT_HOST_DEVICE T map(T x) const {
    return abs(x);
  }
};

struct NonzeroCount : Sum {
  template <class T>
  AT_HOST_DEVICE T map(T x) const {
    return select(x != T(0), T(1), T(0));
  }
};

struct LargestMagnitude : Any {
  template <class T>
  AT_HOST_DEVICE T map(T x) const {
    return abs(x);
  }
};

struct SmallestMagnitude : Smallest {
  template <class T>
  AT_HOST_DEVICE T map(T x) const {
    return abs(x);
  }
};

struct SumOfNumbers : Sum {
  template <class T>
  AT_HOST_DEVICE T map(T x) const {
    return select(is_nan(x), T(0), x);
  }
};

}  // namespace at::inline mini::formula
