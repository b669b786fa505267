#pragma once

#include <aten_mini/cpu/vec/fits.h>
#include <aten_mini/cpu/vec/precision.h>
#include <aten_mini/ops/elementary.h>

// Trigonometric functions and their inverses.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {
namespace elementary {

/// pi / 2 in three parts, each what those before it lack.
template <class T>
inline constexpr T kHalfPi = 0x1.921fb54442d18p0;
template <class T>
inline constexpr T kHalfPiLow = kIsSingle<T> ? -0x1.777a5cp-25 : 0x1.1a62633145c07p-54;
template <class T>
inline constexpr T kHalfPiLowest = kIsSingle<T> ? -0x1.ee59dap-50 : -0x1.f1976b7ed8fbcp-110;

/// Where the angles that Angle can reduce end. For doubles it needs a fused multiply-add.
template <class T>
inline constexpr T kLargeAngle = kIsSingle<T>      ? 0x1p16
                                 : native::kHasFma ? 0x1p30
                                                   : 0.78;

/// An angle as a number of quarter turns and a rest of about an eighth of a turn or less.
template <class T>
struct Angle {
  using V = Vec<T>;
  static constexpr int kTopBit = 8 * sizeof(T) - 1;

  AT_INLINE explicit Angle(Vec<T> x) {
    const V shifted = fma(x, V(0.6366197723675814), V(kRounder<T>));
    const V n = shifted - V(kRounder<T>);
    quarters = Bits<T>(shifted.lanes);
    if constexpr (kIsSingle<T> && !native::kHasFma) {
      const auto reduce = [](Doubles angle, Doubles turns) {
        return angle - turns * Doubles(0x1.921fb544p0) - turns * Doubles(0x1.0b4611a626331p-34);
      };
      rest = narrow(reduce(widen<0>(x), widen<0>(n)), reduce(widen<1>(x), widen<1>(n)));
    } else {
      rest = fma(n, V(-kHalfPiLow<T>), fma(n, V(-kHalfPi<T>), x));
      rest = fma(n, V(-kHalfPiLowest<T>), rest);
    }
  }

  AT_INLINE Mask<T> is_odd() const {
    return {typename Mask<T>::Native(quarters << kTopBit) >> kTopBit};
  }

  AT_INLINE V sine() const {
    const V z = rest * rest;
    const V sin = fma(rest * z, fit::sin(z), rest);
    const V cos = fma(fma(fit::cos(z), z, V(-0.5)), z, V(1));
    return native::Vector<T>(Bits<T>(select(is_odd(), cos, sin).lanes) ^
                             (quarters >> 1 << kTopBit));
  }

  Bits<T> quarters;
  V rest;
};

/// Replaces the lanes of `result` whose x is too large for Angle by `exact(x)`.
template <class T, class F>
AT_INLINE Vec<T> with_large_angles(Vec<T> x, Vec<T> result, F exact) {
  if (!any(abs(x) >= Vec<T>(kLargeAngle<T>))) [[likely]] {
    return result;
  }
  const auto mend = [exact](T angle, T value) {
    return formula::abs(angle) >= kLargeAngle<T> ? exact(angle) : value;
  };
  return map_lanes(mend, x, result);
}

/// From 0 to 1.
template <class T>
AT_INLINE Vec<T> small_atan(Vec<T> t) {
  const Vec<T> z = t * t;
  return fma(t * z, fit::atan(z), t);
}

/// asin(a) for an a up to 1/2, and from there on asin(sqrt((1 - a) / 2)), half the complement.
template <class T>
AT_INLINE Vec<T> small_asin(Vec<T> a, Mask<T> is_small) {
  using V = Vec<T>;
  const V z = select(is_small, a * a, (V(1) - a) * V(0.5));
  const V t = select(is_small, a, sqrt_aside(z));
  return fma(t * z, fit::asin(z), t);
}

/// `quarters` quarter turns less `angle`.
template <class T>
AT_INLINE Vec<T> complement(int quarters, Vec<T> angle) {
  return Vec<T>(quarters * kHalfPi<T>) - (angle - Vec<T>(quarters * kHalfPiLow<T>));
}

}  // namespace elementary

template <class T>
AT_INLINE Vec<T> sin(Vec<T> x) {
  const Vec<T> result = select(x == Vec<T>(0), x, elementary::Angle(x).sine());
  return elementary::with_large_angles(x, result, [](T angle) { return formula::sin(angle); });
}

template <class T>
AT_INLINE Vec<T> cos(Vec<T> x) {
  elementary::Angle ahead(x);
  ahead.quarters += 1;
  return elementary::with_large_angles(x, ahead.sine(),
                                       [](T angle) { return formula::cos(angle); });
}

template <class T>
AT_INLINE Vec<T> tan(Vec<T> x) {
  using V = Vec<T>;
  const elementary::Angle reduced(x);
  const V z = reduced.rest * reduced.rest;
  const V t = fma(reduced.rest * z, fit::tan(z), reduced.rest);
  const V result = select(x == V(0), x, select(reduced.is_odd(), V(-1) / t, t));
  return elementary::with_large_angles(x, result, [](T angle) { return formula::tan(angle); });
}

template <class T>
AT_INLINE Vec<T> atan(Vec<T> x) {
  using V = Vec<T>;
  const V a = abs(x);
  const Mask<T> is_steep = a > V(1);
  const V angle = elementary::small_atan(select(is_steep, V(1) / a, a));
  return copysign(select(is_steep, elementary::complement(1, angle), angle), x);
}

template <class T>
AT_INLINE Vec<T> atan2(Vec<T> y, Vec<T> x) {
  using V = Vec<T>;
  const V rise = abs(y);
  const V run = abs(x);
  const Mask<T> is_steep = rise > run;
  // The ratio of two zeros is taken as 0, and that of two infinities as 1.
  const V ratio = select(rise == run, select(run == V(0), run, V(1)),
                         select(is_steep, run, rise) / select(is_steep, rise, run));
  V angle = elementary::small_atan(ratio);
  angle = select(is_steep, elementary::complement(1, angle), angle);
  angle = select(copysign(V(1), x) < V(0), elementary::complement(2, angle), angle);
  return copysign(angle, y);
}

template <class T>
AT_INLINE Vec<T> asin(Vec<T> x) {
  const Mask<T> is_small = abs(x) <= Vec<T>(0.5);
  const Vec<T> angle = elementary::small_asin(abs(x), is_small);
  return copysign(select(is_small, angle, elementary::complement(1, angle + angle)), x);
}

template <class T>
AT_INLINE Vec<T> acos(Vec<T> x) {
  using V = Vec<T>;
  const Mask<T> is_small = abs(x) <= V(0.5);
  const V angle = elementary::small_asin(abs(x), is_small);
  const V twice = angle + angle;
  return select(is_small, elementary::complement(1, copysign(angle, x)),
                select(x < V(0), elementary::complement(2, twice), twice));
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
