#pragma once

#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/ops/elementary.h>
#ifdef AT_CPU_TARGET_AVX512
#include <aten_mini/cpu/vec/piecewise.h>
#endif

// Exponentials, logarithms and what is made of them, in float32. The polynomials are minimax fits
// of the relative error on the interval named. Each function keeps its bound with and without a
// fused multiply-add.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

using Floats = Vec<float>;
using Doubles = Vec<double>;

/// c0 + c1 x + c2 x^2 and so on.
template <class T, class... Rest>
AT_INLINE Vec<T> polynomial(Vec<T> x, T c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Vec<T>(c0);
  } else {
    return fma(polynomial(x, rest...), x, Vec<T>(c0));
  }
}

namespace elementary {

using Ints = native::Vector<int32_t>;
using Words = native::Vector<uint32_t>;

inline constexpr float kInfinity = __builtin_huge_valf();
inline constexpr float kNan = __builtin_nanf("");
/// Adding it rounds a small float to an integer, which is then in the low bits.
inline constexpr float kRounder = 0x1.8p23F;
/// ln 2 in two parts. The first is short, so that its small multiples are exact.
inline constexpr float kLn2High = 0x1.62e4p-1F;
inline constexpr float kLn2Low = 0x1.7f7d1cp-20F;

/// e^x as 2^n (1 + rest), for an x that is not far outside the range of the results.
struct ExpParts {
  AT_INLINE explicit ExpParts(Floats x) : shifted(fma(x, Floats(1.44269504F), Floats(kRounder))) {
    const Floats r = fma(n(), Floats(-kLn2Low), fma(n(), Floats(-kLn2High), x));
    // |r| <= ln 2 / 2
    rest =
        fma(r * r,
            polynomial(r, 0.49999997F, 0.16666546F, 0.041667435F, 0.008366259F, 0.0013870647F), r);
  }

  AT_INLINE Floats n() const { return shifted - Floats(kRounder); }

  /// 2^(n + shift), which must be normal.
  AT_INLINE Floats power(int shift = 0) const { return power_of_two(Words(shifted.lanes) + shift); }

  /// 2^shift e^x, which reaches the subnormals and infinity.
  AT_INLINE Floats value(int shift = 0) const {
#ifdef AT_CPU_TARGET_AVX512
    return native::scale((rest + Floats(1)).lanes, (shift == 0 ? n() : n() + Floats(shift)).lanes);
#else
    const Words half = Words(shifted.lanes) >> 1;
    const Floats first = power_of_two(half);
    return fma(rest, first, first) * power_of_two(Words(shifted.lanes) - half + shift);
#endif
  }

  /// Only the low nine bits of `n` count.
  static AT_INLINE Floats power_of_two(Words n) { return native::Floats((n + 127) << 23); }

  /// n + kRounder
  Floats shifted;
  Floats rest;
};

/// A positive, finite x as 2^exponent (1 + f), and ln(1 + f) as f + tail.
struct LogParts {
  AT_INLINE explicit LogParts(Floats x) {
#ifdef AT_CPU_TARGET_AVX512
    const Floats m = native::mantissa(x.lanes);
    const Floats n = native::exponent(x.lanes);
    const Mask<float> is_high = m >= Floats(0x1.6a09e6p0F);  // the root of two
    exponent = select(is_high, n + Floats(1), n);
    f = select(is_high, m * Floats(0.5), m) - Floats(1);
#else
    const Mask<float> is_subnormal = x < Floats(0x1p-126F);
    const auto bits = Words(select(is_subnormal, x * Floats(0x1p24F), x).lanes);
    const Ints e = Ints(bits - 0x3f3504f3U) >> 23;  // the root of one half
    exponent = __builtin_convertvector(e + (is_subnormal.lanes & -24), native::Floats);
    f = Floats(native::Floats(bits - (Words(e) << 23))) - Floats(1);
#endif
  }

#ifndef AT_CPU_TARGET_AVX512
  /// -0.293 <= f <= 0.415
  AT_INLINE Floats tail() const {
    return f * f *
           polynomial(f, -0.49999988F, 0.33333325F, -0.2500161F, 0.20002013F, -0.1660843F,
                      0.14180596F, -0.132475F, 0.12914729F, -0.0762317F);
  }

  /// ln x + more, for a small `more`.
  AT_INLINE Floats natural(Floats more) const {
    return fma(exponent, Floats(kLn2High), f + fma(exponent, Floats(kLn2Low), tail() + more));
  }
#endif

  Floats exponent;
  Floats f;
};

/// `logarithm` where x is positive and finite, and else what every logarithm is there.
AT_INLINE Floats with_log_limits(Floats x, Floats logarithm) {
#ifdef AT_CPU_TARGET_AVX512
  return native::with_log_limits(x.lanes, logarithm.lanes);
#else
  const Floats outside = select(x == Floats(0), Floats(-kInfinity), Floats(kNan));
  return select(x > Floats(0), select(x == Floats(kInfinity), x, logarithm), outside);
#endif
}

/// The first or the second half of the lanes, and back.
template <size_t Half>
AT_INLINE Doubles widen(Floats x) {
  constexpr size_t kCount = Doubles::kLanes;
  return __builtin_convertvector(
      native::extract<Half * kCount>(x.lanes, std::make_index_sequence<kCount>()), native::Doubles);
}
AT_INLINE Floats narrow(Doubles first, Doubles second) {
  using Halves = native::Vector<float, Doubles::kLanes>;
  return native::concatenate(__builtin_convertvector(first.lanes, Halves),
                             __builtin_convertvector(second.lanes, Halves),
                             std::make_index_sequence<Floats::kLanes>());
}

/// (2^exponent (1 + f))^y. The logarithm needs more bits than a float has.
AT_INLINE Doubles wide_power(Doubles exponent, Doubles f, Doubles y) {
  constexpr double kLn2 = 0.6931471805599453;
  const Doubles s = f / (f + Doubles(2));
  const Doubles atanh = s * polynomial(s * s, 1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11);
  const Doubles t = clamp(y * fma(atanh, Doubles(2 / kLn2), exponent), Doubles(-160), Doubles(130));
  const Doubles shifted = t + Doubles(0x1.8p52);
  const Doubles r = (t - (shifted - Doubles(0x1.8p52))) * Doubles(kLn2);
  const Doubles scale = native::Doubles((native::Words<>(shifted.lanes) + 1023) << 52);
  return scale * polynomial(r, 1.0, 1.0, 0.5, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040);
}

}  // namespace elementary

AT_INLINE Floats exp(Floats x) {
  return elementary::ExpParts(clamp(x, Floats(-105), Floats(90))).value();
}

AT_INLINE Floats expm1(Floats x) {
  const elementary::ExpParts parts(clamp(x, Floats(-20), Floats(89)));
  // Halved, because 2^128 is no float.
  const Floats half_power = parts.power(-1);
  const Floats result = fma(parts.rest, half_power, half_power - Floats(0.5)) * Floats(2);
  return select(abs(x) < Floats(0x1p-25F), x, result);
}

#ifdef AT_CPU_TARGET_AVX512

AT_INLINE Floats log(Floats x) {
  const elementary::LogPiece piece(x);
  return elementary::with_log_limits(x, fma(piece.exponent, Floats(0.69314718F), piece.natural()));
}

AT_INLINE Floats log2(Floats x) {
  const elementary::LogPiece piece(x);
  return elementary::with_log_limits(x, fma(piece.natural(), Floats(1.44269504F), piece.exponent));
}

AT_INLINE Floats log10(Floats x) {
  const elementary::LogPiece piece(x);
  // 1 / ln 10 is in two parts, as is log10(2).
  const Floats scale(0.43429448F);
  const Floats bend = fma(piece.bend, scale, Floats(-1.010305e-8F));
  const Floats small =
      fma(piece.f, scale, fma(piece.f, bend, piece.exponent * Floats(4.605039e-6F)));
  return elementary::with_log_limits(x, fma(piece.exponent, Floats(0x1.344p-2F), small));
}

/// ln(x + lost), where `lost` is less than the spacing of floats at x.
AT_INLINE Floats log_of_sum(Floats x, Floats lost) {
  const elementary::LogPiece piece(x);
  // Near 1, `lost` is a large part of the result, so the rough quotient takes a step of Newton's.
  const Floats inverse = native::rough_inverse(x.lanes);
  const Floats rough = lost * inverse;
  const Floats quotient =
      fma(Floats(native::fused_remainder(rough.lanes, x.lanes, lost.lanes)), inverse, rough);
  const Floats small = fma(piece.f, piece.bend, quotient);
  return fma(piece.exponent, Floats(0.69314718F), piece.f + small);
}

#else

AT_INLINE Floats log(Floats x) {
  return elementary::with_log_limits(x, elementary::LogParts(x).natural(Floats(-0.0)));
}

AT_INLINE Floats log2(Floats x) {
  const elementary::LogParts parts(x);
  const Floats small = fma(parts.f, Floats(0.44269504F), parts.tail() * Floats(1.44269504F));
  return elementary::with_log_limits(x, parts.exponent + (parts.f + small));
}

AT_INLINE Floats log10(Floats x) {
  const elementary::LogParts parts(x);
  const Floats per_ln(0.43429448F);
  const Floats small = fma(parts.tail(), per_ln, parts.exponent * Floats(4.605039e-6F));
  return elementary::with_log_limits(
      x, fma(parts.exponent, Floats(0x1.344p-2F), fma(parts.f, per_ln, small)));
}

AT_INLINE Floats log_of_sum(Floats x, Floats lost) {
  return elementary::LogParts(x).natural(lost / x);
}

#endif

AT_INLINE Floats log1p(Floats x) {
  const Floats one(1);
  const Floats sum = one + x;
  const Floats lost = select(sum < Floats(2), x - (sum - one), one - (sum - x));
  return select(sum == one, x, elementary::with_log_limits(sum, log_of_sum(sum, lost)));
}

AT_INLINE Floats pow(Floats x, Floats y) {
  using namespace elementary;
  const Floats one(1);
  const Floats base = abs(x);
  const LogParts parts(base);
  const Floats exponent = with_log_limits(base, parts.exponent);
  const Floats magnitude = narrow(wide_power(widen<0>(exponent), widen<0>(parts.f), widen<0>(y)),
                                  wide_power(widen<1>(exponent), widen<1>(parts.f), widen<1>(y)));
  const Mask<float> is_whole = rint(y) == y;
  const Mask<float> is_odd = is_whole && rint(y * Floats(0.5)) != y * Floats(0.5);
  const Floats exact =
      select(y == Floats(0) || (base == one && is_whole) || x == one, one, magnitude);
  const Mask<float> is_complex = x < Floats(0) && base != Floats(kInfinity) && !is_whole;
  return select(is_complex, Floats(kNan), select(is_odd, copysign(exact, x), exact));
}

AT_INLINE Floats cosh(Floats x) {
  const Floats half = elementary::ExpParts(clamp_magnitude(x, Floats(91))).value(-1);
  return half + Floats(0.25) / half;
}

AT_INLINE Floats sinh(Floats x) {
  const Floats a = abs(x);
  const Floats half = elementary::ExpParts(clamp_magnitude(x, Floats(91))).value(-1);
  const Floats z = a * a;  // up to 1
  const Floats small = fma(a * z, polynomial(z, 0.16666718F, 0.008330223F, 0.00020376634F), a);
  return copysign(select(a < Floats(1), small, half - Floats(0.25) / half), x);
}

// From 2^12 on, the roots in asinh and acosh equal their argument, whose square might overflow.

AT_INLINE Floats asinh(Floats x) {
  const Floats one(1);
  const Floats a = abs(x);
  const Mask<float> is_large = a > Floats(0x1p12F);
  const Floats z = a * a;
  const Floats logarithm = log1p(select(is_large, a - one, a + z / (one + sqrt_aside(one + z))));
  return copysign(logarithm + select(is_large, Floats(0.69314718F), Floats(0)), x);
}

AT_INLINE Floats acosh(Floats x) {
  const Mask<float> is_large = x > Floats(0x1p12F);
  const Floats t = x - Floats(1);
  const Floats logarithm = log1p(select(is_large, t, t + sqrt_aside(fma(t, t, t + t))));
  const Floats result = logarithm + select(is_large, Floats(0.69314718F), Floats(0));
  return select(x < Floats(1), Floats(elementary::kNan), result);
}

AT_INLINE Floats atanh(Floats x) {
  const Floats a = abs(x);
  return copysign(Floats(0.5) * log1p((a + a) / (Floats(1) - a)), x);
}

#ifdef AT_CPU_TARGET_AVX512

AT_INLINE Floats tanh(Floats x) { return elementary::kTanhPieces(x); }
AT_INLINE Floats erf(Floats x) { return elementary::kErfPieces(x); }

#else

AT_INLINE Floats tanh(Floats x) {
  const Floats a = clamp_magnitude(x, Floats(10));
  const elementary::ExpParts parts(a + a);
  const Floats power = parts.power();
  const Floats large = Floats(1) - Floats(2) / fma(parts.rest, power, power + Floats(1));
  const Floats z = a * a;  // up to 0.625^2
  const Floats small =
      fma(a * z,
          polynomial(z, -0.33333284F, 0.13331485F, -0.05374299F, 0.020649008F, -0.005715349F), a);
  return copysign(select(a < Floats(0.625), small, large), x);
}

AT_INLINE Floats erf(Floats x) {
  const Floats a = clamp_magnitude(x, Floats(4));
  // erf(a) / a - 1 up to 1, and ln(erfc(a)) / a from there to 4
  const Floats small = fma(a,
                           polynomial(a * a, 0.12837917F, -0.37612626F, 0.11283579F, -0.026853347F,
                                      0.005187162F, -0.0007997853F, 7.806903e-05F),
                           a);
  const elementary::ExpParts parts(a * polynomial(a, -1.1284801F, -0.63583136F, -0.105116285F,
                                                  0.022798544F, -0.003186967F, 0.00021064492F));
  const Floats power = parts.power();
  return copysign(select(a < Floats(1), small, Floats(1) - fma(parts.rest, power, power)), x);
}

#endif

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
