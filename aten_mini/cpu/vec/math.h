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
  return native::blend_bits(Vec<T>(-0.0).lanes, sign.lanes, x.lanes);
}

template <class T>
AT_INLINE Vec<T> abs(Vec<T> x) {
  if constexpr (std::is_floating_point_v<T>) {
    using Bits = typename Mask<T>::Native;
    return native::Vector<T>(Bits(x.lanes) & ~Bits(Vec<T>(-0.0).lanes));
  } else {
    return select(x > Vec<T>(0), x, -x);
  }
}

/// The lesser of |x| and `limit`. NaN stays.
template <class T>
AT_INLINE Vec<T> clamp_magnitude(Vec<T> x, Vec<T> limit) {
  return native::lesser(limit.lanes, abs(x).lanes);
}

/// The same as `sqrt`, always on the divider, which works while other arithmetic goes on.
template <class T>
AT_INLINE Vec<T> sqrt_aside(Vec<T> x) {
  return native::sqrt(x.lanes);
}

template <class T>
AT_INLINE Vec<T> sqrt(Vec<T> x) {
#ifdef AT_CPU_TARGET_AVX512
  // On Intel's CPUs, Newton's steps are twice as fast as the instruction. A root r is the nearest
  // one if x lies between its products with its two neighbours; all that is special or tiny fails
  // that test.
  using V = Vec<T>;
  const auto lack = [](V a, V b, V whole) AT_INLINE_LAMBDA -> V {
    return native::fused_remainder(a.lanes, b.lanes, whole.lanes);
  };
  const V inverse = native::rough_inverse_root(x.lanes);
  V root = x * inverse;
  V slope = V(0.5) * inverse;
  if constexpr (std::is_same_v<T, double>) {
    const V error = lack(root, slope, V(0.5));
    root = fma(root, error, root);
    slope = fma(slope, error, slope);
  }
  root = fma(lack(root, root, x), slope, root);
  root = fma(lack(root, root, x), slope, root);
  using Bits = native::Vector<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
  const V below = native::Vector<T>(Bits(root.lanes) - 1);
  const V above = native::Vector<T>(Bits(root.lanes) + 1);
  if (native::straddle_zero(lack(root, above, x).lanes, lack(root, below, x).lanes)) [[likely]] {
    return root;
  }
#endif
  return sqrt_aside(x);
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
[[gnu::noinline]] Vec<T> quotient_by_lanes(Vec<T> a, Vec<T> b) {
  return map_lanes([](T x, T y) { return formula::quotient(x, y); }, a, b);
}

/// Floats divide many times faster than integers. Where they hold the dividend exactly, rounding
/// never carries their quotient up to the next whole number.
template <class T>
AT_INLINE Vec<T> quotient(Vec<T> a, Vec<T> b) {
  constexpr bool kConvertsVectors = sizeof(T) == 4 || kTarget == Target::Avx512;
  if constexpr (std::is_signed_v<T> && kConvertsVectors) {
    using Reals = native::Vector<std::conditional_t<sizeof(T) == 4, float, double>>;
    const Vec<T> limit(T{1} << (sizeof(T) == 4 ? 24 : 53));
    if (!any(a >= limit || a <= -limit || b == Vec<T>(0))) [[likely]] {
      return __builtin_convertvector(
          __builtin_convertvector(a.lanes, Reals) / __builtin_convertvector(b.lanes, Reals),
          native::Vector<T>);
    }
  }
  return quotient_by_lanes(a, b);
}

// x86 shifts no bytes, and the compiler would spell out every lane.

template <class T>
AT_INLINE Vec<T> shift_left(Vec<T> x, Vec<T> bits) {
  if constexpr (sizeof(T) == 1) {
    return map_lanes([](T a, T b) { return formula::shift_left(a, b); }, x, bits);
  } else {
    using Unsigned = native::Vector<std::make_unsigned_t<T>>;
    return native::Vector<T>(Unsigned(x.lanes) << Unsigned(bits.lanes));
  }
}

template <class T>
AT_INLINE Vec<T> shift_right(Vec<T> x, Vec<T> bits) {
  if constexpr (sizeof(T) == 1) {
    return map_lanes([](T a, T b) { return formula::shift_right(a, b); }, x, bits);
  } else {
    return x.lanes >> bits.lanes;
  }
}

template <class T>
AT_INLINE Vec<T> whole_power(Vec<T> base, Vec<T> exponent) {
  const Vec<T> zero(0);
  const Vec<T> one(1);
  Vec<T> power = select((exponent & one) != zero, base, one);
  while (any(exponent > one)) {
    exponent = exponent.lanes >> 1;
    base = base * base;
    power = select((exponent & one) != zero, power * base, power);
  }
  return power;
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
