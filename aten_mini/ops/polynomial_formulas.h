#pragma once

#include <aten_mini/ops/elementary.h>

// Orthogonal polynomials, by their recurrences. See Note [Formulas].

namespace at::inline mini::formula {

/// The polynomial of degree `n`, from that of degree 1 and `next(k, older, newer)`, where `newer`
/// has degree k. A negative degree gives 0, and one that would take too long NaN.
template <class T, class F>
AT_HOST_DEVICE T by_recurrence(T n, T first, F next) {
  const T whole = trunc(n);
  const auto is_known = whole <= T(4096);
  const T degree = select(is_known, whole, T(0));
  T older(1);
  T newer = first;
  T result = select(degree == T(1), first, select(degree < T(0), T(0), older));
  for (T k(1); any(k < degree); k = k + T(1)) {
    const T newest = next(k, older, newer);
    older = newer;
    newer = newest;
    result = select(k < degree, newest, result);
  }
  return select(is_known, result, T(__builtin_nan("")));
}

/// The four kinds differ in their degree 1, `slope` x + `offset`. A `shift` of 1 takes 2 x - 1 for
/// x.
struct Chebyshev : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T n, T shift, T slope, T offset) const {
    const T t = select(shift == T(0), x, x + x - T(1));
    return by_recurrence(n, slope * t + offset,
                         [t](T /*k*/, T older, T newer) { return (t + t) * newer - older; });
  }
};

/// The probabilists' for a `scale` of 1, and the physicists' for 2.
struct Hermite : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T n, T scale) const {
    return by_recurrence(n, scale * x, [x, scale](T k, T older, T newer) {
      return scale * fma(x, newer, -(k * older));
    });
  }
};

struct Laguerre : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T n) const {
    return by_recurrence(n, T(1) - x, [x](T k, T older, T newer) {
      return ((k + k + (T(1) - x)) * newer - k * older) / (k + T(1));
    });
  }
};

struct Legendre : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T n) const {
    return by_recurrence(n, x, [x](T k, T older, T newer) {
      return ((k + k + T(1)) * x * newer - k * older) / (k + T(1));
    });
  }
};

}  // namespace at::inline mini::formula
