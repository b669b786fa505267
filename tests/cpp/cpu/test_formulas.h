#pragma once

#include <aten_mini/ops/formula.h>

// Formulas that use what the library's own do not, built as an outside library would build them.

namespace at::inline mini::formula::testing {

enum class Word : uint8_t { Floor, Ceil, Trunc, Rint, Sqrt, Abs, Fmod, Copysign, Min, Max, Clamp };

template <Word W>
struct Apply {
  template <class T>
  AT_HOST_DEVICE T operator()(T a, T b) const {
    if constexpr (W == Word::Floor) return floor(a);
    if constexpr (W == Word::Ceil) return ceil(a);
    if constexpr (W == Word::Trunc) return trunc(a);
    if constexpr (W == Word::Rint) return rint(a);
    if constexpr (W == Word::Sqrt) return sqrt(a);
    if constexpr (W == Word::Abs) return abs(a);
    if constexpr (W == Word::Fmod) return fmod(a, b);
    if constexpr (W == Word::Copysign) return copysign(a, b);
    if constexpr (W == Word::Min) return minimum(a, b);
    if constexpr (W == Word::Max) return maximum(a, b);
    if constexpr (W == Word::Clamp) return clamp(a, T(2), b);
  }
};

struct Less {
  template <class T>
  AT_HOST_DEVICE auto operator()(T a, T b) const {
    return a < b;
  }
};

/// The mean squared distance from a centre.
struct Spread {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(0);
  }
  template <class T>
  AT_HOST_DEVICE T map(T x, T centre) const {
    return (x - centre) * (x - centre);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return a + b;
  }
  template <class T>
  AT_HOST_DEVICE T finish(T total, T count) const {
    return total / count;
  }
};

/// The least element, but no more than 100.
struct Least {
  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(100);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return minimum(a, b);
  }
};

}  // namespace at::inline mini::formula::testing
