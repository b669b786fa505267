#pragma once

#include <aten_mini/cpu/vec/vec.h>
#include <aten_mini/ops/formula.h>

// The vocabulary of ops/formula.h for vectors. The contracts are stated there.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

template <class F, class T, class... Rest>
AT_INLINE Vec<T> map_lanes(F function, Vec<T> first, Rest... rest) {
  T results[Vec<T>::kLanes];
#pragma GCC unroll 1
  for (int i = 0; i < Vec<T>::kLanes; ++i) results[i] = function(first[i], rest[i]...);
  return Vec<T>::load(results);
}

template <class T>
AT_INLINE Vec<T> fma(Vec<T> a, Vec<T> b, Vec<T> c) {
  if constexpr (std::is_floating_point_v<T> && native::kHasFma) {
    return native::fused_multiply_add(a.lanes, b.lanes, c.lanes);
  } else {
    return a * b + c;
  }
}

template <class T>
AT_INLINE Mask<T> is_nan(Vec<T> x) {
  return x != x;
}

template <class T>
AT_INLINE Vec<T> minimum(Vec<T> a, Vec<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return select(is_nan(b), b, Vec<T>(native::lesser(b.lanes, a.lanes)));
  } else {
    return b.lanes < a.lanes ? b.lanes : a.lanes;
  }
}

template <class T>
AT_INLINE Vec<T> maximum(Vec<T> a, Vec<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return select(is_nan(b), b, Vec<T>(native::greater(b.lanes, a.lanes)));
  } else {
    return b.lanes > a.lanes ? b.lanes : a.lanes;
  }
}

template <class T>
AT_INLINE Vec<T> clamp(Vec<T> x, Vec<T> low, Vec<T> high) {
  if constexpr (std::is_floating_point_v<T>) {
    return native::lesser(high.lanes, native::greater(low.lanes, x.lanes));
  } else {
    return minimum(maximum(x, low), high);
  }
}

template <class T>
AT_INLINE Vec<T> copysign(Vec<T> x, Vec<T> sign) {
  using Bits = typename Mask<T>::Native;
  const auto sign_bit = Bits(Vec<T>(-0.0).lanes);
  return native::Vector<T>((Bits(x.lanes) & ~sign_bit) | (Bits(sign.lanes) & sign_bit));
}

template <class T>
AT_INLINE Vec<T> abs(Vec<T> x) {
  if constexpr (std::is_floating_point_v<T>) {
    return copysign(x, Vec<T>(0));
  } else {
    return select(x > Vec<T>(0), x, -x);
  }
}

/// The lesser of |x| and `limit`. NaN stays.
template <class T>
AT_INLINE Vec<T> clamp_magnitude(Vec<T> x, Vec<T> limit) {
  return native::lesser(limit.lanes, abs(x).lanes);
}

template <class T>
AT_INLINE Vec<T> sqrt(Vec<T> x) {
  return native::sqrt(x.lanes);
}

/// The magnitude from which a T has no bits after the point.
template <class T>
inline constexpr T kWholeFrom = sizeof(T) == sizeof(float) ? 0x1p23 : 0x1p52;

template <class T>
AT_INLINE Vec<T> rint(Vec<T> x) {
  if constexpr (native::kHasRound) {
    return native::round<native::Rounding::Nearest>(x.lanes);
  } else {
    const Vec<T> whole(kWholeFrom<T>);
    return select(abs(x) < whole, copysign(abs(x) + whole - whole, x), x);
  }
}

template <class T>
AT_INLINE Vec<T> floor(Vec<T> x) {
  if constexpr (native::kHasRound) {
    return native::round<native::Rounding::Down>(x.lanes);
  } else {
    const Vec<T> nearest = rint(x);
    return select(nearest > x, nearest - Vec<T>(1), nearest);
  }
}

template <class T>
AT_INLINE Vec<T> ceil(Vec<T> x) {
  if constexpr (native::kHasRound) {
    return native::round<native::Rounding::Up>(x.lanes);
  } else {
    return -floor(-x);
  }
}

template <class T>
AT_INLINE Vec<T> trunc(Vec<T> x) {
  if constexpr (native::kHasRound) {
    return native::round<native::Rounding::TowardsZero>(x.lanes);
  } else {
    return copysign(floor(abs(x)), x);
  }
}

template <class T>
[[gnu::noinline]] Vec<T> fmod_by_lanes(Vec<T> a, Vec<T> b) {
  return map_lanes([](T x, T y) { return formula::fmod(x, y); }, a, b);
}

/// Exact on either path, so a lane's result does not depend on its neighbours.
template <class T>
AT_INLINE Vec<T> fmod(Vec<T> a, Vec<T> b) {
  if constexpr (native::kHasFma) {
    // A small quotient is right or one too large, and then the fused remainder is exact.
    const Vec<T> divisor = abs(b);
    const Vec<T> times = trunc(abs(a) / divisor);
    const Vec<T> rest = fma(-times, divisor, abs(a));
    if (!any(!(times < Vec<T>(kWholeFrom<T>)) || is_nan(rest))) [[likely]] {
      return copysign(select(rest < Vec<T>(0), rest + divisor, rest), a);
    }
  }
  return fmod_by_lanes(a, b);
}

template <class T>
AT_INLINE Vec<T> quotient(Vec<T> a, Vec<T> b) {
  return map_lanes([](T x, T y) { return formula::quotient(x, y); }, a, b);
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
