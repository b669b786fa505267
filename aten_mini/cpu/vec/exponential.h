#pragma once

#include <aten_mini/cpu/vec/fits.h>
#include <aten_mini/cpu/vec/precision.h>
#ifdef AT_CPU_TARGET_AVX512
#include <aten_mini/cpu/vec/piecewise.h>
#endif

// The exponential, and what is made of it.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {
namespace elementary {

/// e^x as 2^n (1 + rest), for an x that is not far outside the range of the results.
template <class T>
struct ExpParts {
  using V = Vec<T>;

  /// A double may come with `lost`, the bits that did not fit into it.
  AT_INLINE explicit ExpParts(Vec<T> x, V lost = V(0))
      : shifted(fma(x, V(kLog2OfE), V(kRounder<T>))) {
    const V high = fma(n(), V(-kLn2High<T>), x);  // exact
    if constexpr (kIsSingle<T>) {
      const V r = fma(n(), V(-kLn2Low<T>), high);
      rest = fma(r * r, fit::exp(r), r);
      whole = rest + V(1);
    } else {
      // The large terms are not rounded before the end, so that e^1 is the double nearest to e.
      const V low = fma(n(), V(-kLn2Low<T>), lost);
      const V r = high + low;
      const V small = fma(r * r, fit::exp(r), low);
      const ExactSum<T> large(V(1), high);
      rest = high + small;
      whole = large.rounded + (large.lost + small);
    }
  }

  AT_INLINE V n() const { return shifted - V(kRounder<T>); }

  /// 2^(n + shift), which must be normal.
  AT_INLINE V power(int shift = 0) const { return power_of_two(Bits<T>(shifted.lanes) + shift); }

  /// 2^shift e^x, which reaches the subnormals and infinity.
  AT_INLINE V value(int shift = 0) const {
#ifdef AT_CPU_TARGET_AVX512
    return native::scale(whole.lanes, (shift == 0 ? n() : n() + V(shift)).lanes);
#else
    const Bits<T> half = Bits<T>(shifted.lanes) >> 1;
    const V first = power_of_two(half);
    const V half_way = kIsSingle<T> ? fma(rest, first, first) : whole * first;
    return half_way * power_of_two(Bits<T>(shifted.lanes) - half + shift);
#endif
  }

  /// Only those low bits of `n` count that fit above the fraction.
  static AT_INLINE V power_of_two(Bits<T> n) {
    return native::Vector<T>((n + kExponentBias<T>) << kFractionBits<T>);
  }

  /// n + kRounder
  V shifted;
  V rest;
  /// 1 + rest
  V whole;
};

/// e^|x| / 2
template <class T>
AT_INLINE Vec<T> half_of_exp(Vec<T> x) {
  return ExpParts(clamp_magnitude(x, either<T>(91, 712))).value(-1);
}

}  // namespace elementary

template <class T>
AT_INLINE Vec<T> exp(Vec<T> x) {
  using namespace elementary;
  return ExpParts(clamp(x, either<T>(-105, -746), either<T>(90, 711))).value();
}

/// 1 + e^x, to which a small exponential adds nothing, so that it need not reach the subnormals.
AT_INLINE Floats one_plus_exp(Floats x) {
  using namespace elementary;
  // The power is halved, because the largest would overflow.
  const Floats rounder(kRounder<float> + kExponentBias<float> - 1);
  x = clamp(x, Floats(-30), Floats(89.5F));
  const Floats shifted = fma(x, Floats(kLog2OfE), rounder);
  const Floats half_power = native::Floats(Bits<float>(shifted.lanes) << kFractionBits<float>);
  const Floats rest = fit::exp2(fma(x, Floats(kLog2OfE), rounder - shifted));
  return fma(rest + rest, half_power, Floats(1));
}

template <class T>
AT_INLINE Vec<T> exp2(Vec<T> x) {
  using namespace elementary;
  using V = Vec<T>;
  const V limited = clamp(x, either<T>(-152, -1077), either<T>(130, 1026));
  const V n = limited + V(kRounder<T>) - V(kRounder<T>);
  ExpParts parts((limited - n) * V(kLn2));
  parts.shifted = parts.shifted + n;
  return parts.value();
}

template <class T>
AT_INLINE Vec<T> expm1(Vec<T> x) {
  using namespace elementary;
  using V = Vec<T>;
  const ExpParts parts(clamp(x, either<T>(-20, -40), either<T>(89, 710)));
  // Halved, because the largest power would overflow.
  const V half_power = parts.power(-1);
  const V result = fma(parts.rest, half_power, half_power - V(0.5)) * V(2);
  return select(abs(x) < either<T>(0x1p-25, 0x1p-54), x, result);
}

template <class T>
AT_INLINE Vec<T> cosh(Vec<T> x) {
  const Vec<T> half = elementary::half_of_exp(x);
  return half + Vec<T>(0.25) / half;
}

template <class T>
AT_INLINE Vec<T> sinh(Vec<T> x) {
  using V = Vec<T>;
  const V a = abs(x);
  const V half = elementary::half_of_exp(x);
  const V z = a * a;
  const V small = fma(a * z, fit::sinh(z), a);
  return copysign(select(a < V(1), small, half - V(0.25) / half), x);
}

template <class T>
AT_INLINE Vec<T> tanh(Vec<T> x) {
  using V = Vec<T>;
  const V a = clamp_magnitude(x, elementary::either<T>(10, 20));
  const elementary::ExpParts parts(a + a);
  const V power = parts.power();
  const V large = V(1) - V(2) / fma(parts.rest, power, power + V(1));
  const V z = a * a;
  const V small = fma(a * z, fit::tanh(z), a);
  return copysign(select(a < V(0.625), small, large), x);
}

template <class T>
AT_INLINE Vec<T> erf(Vec<T> x) {
  using V = Vec<T>;
  const V a = clamp_magnitude(x, elementary::either<T>(4, 6));
  const V small = fma(a, fit::erf(a * a), a);
  const elementary::ExpParts parts(a * fit::erfc(a));
  const V power = parts.power();
  return copysign(select(a < V(1), small, V(1) - fma(parts.rest, power, power)), x);
}

#ifdef AT_CPU_TARGET_AVX512

AT_INLINE Floats tanh(Floats x) { return elementary::kTanhPieces(x); }
AT_INLINE Floats erf(Floats x) { return elementary::kErfPieces(x); }

#else

/// Its error need only be small beside 1, so one branch of `erf` serves throughout.
AT_INLINE Floats normal_cdf(Floats x) {
  using namespace elementary;
  const Floats exponent = fit::log2_of_normal_tail(clamp_magnitude(x, Floats(5.75F)));
  const Floats shifted = exponent + Floats(kRounder<float>);
  const Floats fraction = fit::exp2(exponent - (shifted - Floats(kRounder<float>)));
  const Floats tail = native::Floats(Bits<float>(fraction.lanes) +
                                     (Bits<float>(shifted.lanes) << kFractionBits<float>));
  return Floats(0.5F) + copysign(Floats(0.5F) - tail, x);
}

#endif

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
