#pragma once

#include <aten_mini/cpu/vec/math.h>

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

using Floats = Vec<float>;
using Doubles = Vec<double>;

/// The same as `polynomial`, two terms at a step, which halves the chain of dependent operations.
template <class T, class... Rest>
AT_INLINE Vec<T> polynomial_by_pairs(Vec<T> x, T c0, T c1, Rest... rest) {
  const Vec<T> pair = fma(Vec<T>(c1), x, Vec<T>(c0));
  if constexpr (sizeof...(rest) == 0) {
    return pair;
  } else {
    return fma(polynomial_by_pairs(x, rest...), x * x, pair);
  }
}

/// c0 + c1 x + c2 x^2 and so on.
template <class T, class... Rest>
AT_INLINE Vec<T> polynomial(Vec<T> x, T c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Vec<T>(c0);
  } else if constexpr (sizeof...(rest) >= 10 && sizeof...(rest) % 2 == 0) {
    return fma(polynomial_by_pairs(x, rest...), x, Vec<T>(c0));
  } else {
    return fma(polynomial(x, rest...), x, Vec<T>(c0));
  }
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
