#pragma once

#include <aten_mini/cpu/vec/exponential.h>

// Trigonometric functions and their inverses, in float32, in the manner of exponential.h.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {
namespace elementary {

inline constexpr float kHalfPi = 0x1.921fb6p0F;
/// What kHalfPi lacks.
inline constexpr float kHalfPiLow = -0x1.777a5cp-25F;

/// An angle below 2^16 as a number of quarter turns and a rest of about an eighth of a turn or
/// less.
struct Angle {
  AT_INLINE explicit Angle(Floats x) {
    const Floats shifted = fma(x, Floats(0.63661977F), Floats(kRounder));
    const Floats n = shifted - Floats(kRounder);
    quarters = Words(shifted.lanes);
    if constexpr (native::kHasFma) {
      rest = fma(n, Floats(-kHalfPiLow), fma(n, Floats(-kHalfPi), x));
      rest = fma(n, Floats(0x1.ee59dap-50F), rest);
    } else {
      const auto reduce = [](Doubles angle, Doubles turns) {
        return angle - turns * Doubles(0x1.921fb544p0) - turns * Doubles(0x1.0b4611a626331p-34);
      };
      rest = narrow(reduce(widen<0>(x), widen<0>(n)), reduce(widen<1>(x), widen<1>(n)));
    }
  }

  AT_INLINE Mask<float> is_odd() const { return {Ints(quarters << 31) >> 31}; }

  AT_INLINE Floats sine() const {
    const Floats z = rest * rest;  // up to 0.63
    const Floats sin =
        fma(rest * z, polynomial(z, -0.16666654F, 0.008332102F, -0.00019506796F), rest);
    const Floats cos = polynomial(z, 1.0F, -0.5F, 0.041666646F, -0.0013887301F, 2.4430665e-05F);
    return native::Floats(Words(select(is_odd(), cos, sin).lanes) ^ (quarters >> 1 << 31));
  }

  Words quarters;
  Floats rest;
};

/// Replaces the lanes of `result` whose x is too large for Angle by `exact(x)`.
template <class F>
AT_INLINE Floats with_large_angles(Floats x, Floats result, F exact) {
  if (!any(abs(x) >= Floats(0x1p16F))) [[likely]] {
    return result;
  }
  const auto mend = [exact](float angle, float value) {
    return __builtin_fabsf(angle) >= 0x1p16F ? exact(angle) : value;
  };
  return map_lanes(mend, x, result);
}

/// From 0 to 1.
AT_INLINE Floats small_atan(Floats t) {
  const Floats z = t * t;
  return fma(t * z,
             polynomial(z, -0.33333153F, 0.19993769F, -0.14211024F, 0.10665893F, -0.075519934F,
                        0.043209426F, -0.01636652F, 0.0029203598F),
             t);
}

/// asin(a) for an a up to 1/2, and from there on asin(sqrt((1 - a) / 2)), half the complement.
AT_INLINE Floats small_asin(Floats a, Mask<float> is_small) {
  const Floats z = select(is_small, a * a, (Floats(1) - a) * Floats(0.5));
  const Floats t = select(is_small, a, sqrt_aside(z));
  return fma(t * z,
             polynomial(z, 0.16666754F, 0.07495252F, 0.045476038F, 0.02415213F, 0.042211704F), t);
}

/// `quarters` quarter turns less `angle`.
AT_INLINE Floats complement(float quarters, Floats angle) {
  return Floats(quarters * kHalfPi) - (angle - Floats(quarters * kHalfPiLow));
}

}  // namespace elementary

AT_INLINE Floats sin(Floats x) {
  const Floats result = select(x == Floats(0), x, elementary::Angle(x).sine());
  return elementary::with_large_angles(x, result, [](float angle) { return formula::sin(angle); });
}

AT_INLINE Floats cos(Floats x) {
  elementary::Angle ahead(x);
  ahead.quarters += 1;
  return elementary::with_large_angles(x, ahead.sine(),
                                       [](float angle) { return formula::cos(angle); });
}

AT_INLINE Floats tan(Floats x) {
  const elementary::Angle reduced(x);
  const Floats z = reduced.rest * reduced.rest;  // up to 0.63
  const Floats t = fma(reduced.rest * z,
                       polynomial(z, 0.33333108F, 0.13340013F, 0.053314466F, 0.024765287F,
                                  0.0025958724F, 0.009688929F),
                       reduced.rest);
  const Floats result = select(x == Floats(0), x, select(reduced.is_odd(), Floats(-1) / t, t));
  return elementary::with_large_angles(x, result, [](float angle) { return formula::tan(angle); });
}

AT_INLINE Floats atan(Floats x) {
  const Floats a = abs(x);
  const Mask<float> is_steep = a > Floats(1);
  const Floats angle = elementary::small_atan(select(is_steep, Floats(1) / a, a));
  return copysign(select(is_steep, elementary::complement(1, angle), angle), x);
}

AT_INLINE Floats atan2(Floats y, Floats x) {
  const Floats rise = abs(y);
  const Floats run = abs(x);
  const Mask<float> is_steep = rise > run;
  // The ratio of two zeros is taken as 0, and that of two infinities as 1.
  const Floats ratio = select(rise == run, select(run == Floats(0), run, Floats(1)),
                              select(is_steep, run, rise) / select(is_steep, rise, run));
  Floats angle = elementary::small_atan(ratio);
  angle = select(is_steep, elementary::complement(1, angle), angle);
  angle = select(copysign(Floats(1), x) < Floats(0), elementary::complement(2, angle), angle);
  return copysign(angle, y);
}

AT_INLINE Floats asin(Floats x) {
  const Mask<float> is_small = abs(x) <= Floats(0.5);
  const Floats angle = elementary::small_asin(abs(x), is_small);
  return copysign(select(is_small, angle, elementary::complement(1, angle + angle)), x);
}

AT_INLINE Floats acos(Floats x) {
  const Mask<float> is_small = abs(x) <= Floats(0.5);
  const Floats angle = elementary::small_asin(abs(x), is_small);
  const Floats twice = angle + angle;
  return select(is_small, elementary::complement(1, copysign(angle, x)),
                select(x < Floats(0), elementary::complement(2, twice), twice));
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
