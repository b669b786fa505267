#pragma once

#include <aten_mini/cpu/vec/fits.h>
#include <aten_mini/cpu/vec/precision.h>
#ifdef AT_CPU_TARGET_AVX512
#include <aten_mini/cpu/vec/piecewise.h>
#endif

// The logarithm, and what is made of it.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {
namespace elementary {

inline constexpr double kLog10OfE = 0.4342944819032518;
/// log10(2) in two parts, as ln 2 is.
template <class T>
inline constexpr T kLog10Of2High = kIsSingle<T> ? 0x1.344p-2 : 0x1.34413509f78p-2;
template <class T>
inline constexpr T kLog10Of2Low = kIsSingle<T> ? 4.605039e-6 : 0x1.fef311f12b358p-46;

/// A positive, finite x as 2^exponent (1 + f), with 1 + f within a factor of the root of 2 from 1.
template <class T>
struct LogParts {
  using V = Vec<T>;

  AT_INLINE explicit LogParts(Vec<T> x) {
    const V root_of_two(1.4142135623730951);
#ifdef AT_CPU_TARGET_AVX512
    const V m = native::mantissa(x.lanes);
    const V n = native::exponent(x.lanes);
    const Mask<T> is_high = m >= root_of_two;
    exponent = select(is_high, n + V(1), n);
    f = select(is_high, m * V(0.5), m) - V(1);
#else
    const Mask<T> is_subnormal = x < either<T>(0x1p-126, 0x1p-1022);
    const auto bits = Bits<T>(select(is_subnormal, x * V(0x1p64), x).lanes);
    // Counted from the root of one half, and so that it is never negative.
    constexpr int kOffset = kExponentBias<T> + 1;
    const Bits<T> offset = (Bits<T>{} + kOffset) << kFractionBits<T>;
    const Bits<T> e = (bits + (offset - Bits<T>((root_of_two * V(0.5)).lanes))) >> kFractionBits<T>;
    const V shifted = native::Vector<T>(e | Bits<T>(V(kRounder<T>).lanes));
    exponent =
        shifted - select(is_subnormal, V(kRounder<T> + kOffset + 64), V(kRounder<T> + kOffset));
    f = V(native::Vector<T>(bits + offset - (e << kFractionBits<T>))) - V(1);
#endif
  }

  /// ln(1 + f) - f
  AT_INLINE V tail() const {
    if constexpr (kIsSingle<T>) {
      return f * f *
             polynomial(f, -0.49999988F, 0.33333325F, -0.2500161F, 0.20002013F, -0.1660843F,
                        0.14180596F, -0.132475F, 0.12914729F, -0.0762317F);
    } else {
      // 1 + f = (1 + s) / (1 - s), and 2 s = f - s f.
      const V s = f / (f + V(2));
      const V z = s * s;
      return s * fma(z, fit::log(z), -f);
    }
  }

  /// ln x + more, for a small `more`.
  AT_INLINE V natural(V more) const {
    return fma(exponent, V(kLn2High<T>), f + fma(exponent, V(kLn2Low<T>), tail() + more));
  }

  V exponent;
  V f;
};

/// `logarithm` where x is positive and finite, and else what every logarithm is there.
template <class T>
AT_INLINE Vec<T> with_log_limits(Vec<T> x, Vec<T> logarithm) {
#ifdef AT_CPU_TARGET_AVX512
  return native::with_log_limits(x.lanes, logarithm.lanes);
#else
  using V = Vec<T>;
  const V outside = select(x == V(0), V(-kInfinity), V(kNan));
  return select(x > V(0), select(x == V(kInfinity), x, logarithm), outside);
#endif
}

}  // namespace elementary

template <class T>
AT_INLINE Vec<T> log(Vec<T> x) {
  return elementary::with_log_limits(x, elementary::LogParts(x).natural(Vec<T>(-0.0)));
}

template <class T>
AT_INLINE Vec<T> log2(Vec<T> x) {
  using namespace elementary;
  using V = Vec<T>;
  const LogParts parts(x);
  const V small = fma(parts.f, V(0.44269504088896341), parts.tail() * V(kLog2OfE));
  return with_log_limits(x, parts.exponent + (parts.f + small));
}

template <class T>
AT_INLINE Vec<T> log10(Vec<T> x) {
  using namespace elementary;
  using V = Vec<T>;
  const LogParts parts(x);
  const V per_ln(kLog10OfE);
  const V small = fma(parts.tail(), per_ln, parts.exponent * V(kLog10Of2Low<T>));
  return with_log_limits(x, fma(parts.exponent, V(kLog10Of2High<T>), fma(parts.f, per_ln, small)));
}

/// ln(x + lost), where `lost` is less than the spacing of numbers at x.
template <class T>
AT_INLINE Vec<T> log_of_sum(Vec<T> x, Vec<T> lost) {
  return elementary::LogParts(x).natural(lost / x);
}

#ifdef AT_CPU_TARGET_AVX512

AT_INLINE Floats log(Floats x) {
  using namespace elementary;
  const LogPiece piece(x);
  return with_log_limits(x, fma(piece.exponent, Floats(kLn2), piece.natural()));
}

AT_INLINE Floats log2(Floats x) {
  using namespace elementary;
  const LogPiece piece(x);
  return with_log_limits(x, fma(piece.natural(), Floats(kLog2OfE), piece.exponent));
}

AT_INLINE Floats log10(Floats x) {
  using namespace elementary;
  const LogPiece piece(x);
  // 1 / ln 10 is in two parts too.
  const Floats scale(kLog10OfE);
  const Floats bend = fma(piece.bend, scale, Floats(-1.010305e-8F));
  const Floats small =
      fma(piece.f, scale, fma(piece.f, bend, piece.exponent * Floats(kLog10Of2Low<float>)));
  return with_log_limits(x, fma(piece.exponent, Floats(kLog10Of2High<float>), small));
}

AT_INLINE Floats log_of_sum(Floats x, Floats lost) {
  const elementary::LogPiece piece(x);
  // Near 1, `lost` is a large part of the result, so the rough quotient takes a step of Newton's.
  const Floats inverse = native::rough_inverse(x.lanes);
  const Floats rough = lost * inverse;
  const Floats quotient =
      fma(Floats(native::fused_remainder(rough.lanes, x.lanes, lost.lanes)), inverse, rough);
  const Floats small = fma(piece.f, piece.bend, quotient);
  return fma(piece.exponent, Floats(elementary::kLn2), piece.f + small);
}

#endif

template <class T>
AT_INLINE Vec<T> log1p(Vec<T> x) {
  using V = Vec<T>;
  const V one(1);
  const V sum = one + x;
  const V lost = select(sum < V(2), x - (sum - one), one - (sum - x));
  return select(sum == one, x, elementary::with_log_limits(sum, log_of_sum(sum, lost)));
}

// The roots in asinh and acosh equal a large argument, whose square might overflow.

template <class T>
AT_INLINE Vec<T> asinh(Vec<T> x) {
  using V = Vec<T>;
  const V one(1);
  const V a = abs(x);
  const Mask<T> is_large = a > elementary::either<T>(0x1p12, 0x1p27);
  const V z = a * a;
  const V logarithm = log1p(select(is_large, a - one, a + z / (one + sqrt_aside(one + z))));
  return copysign(logarithm + select(is_large, V(elementary::kLn2), V(0)), x);
}

template <class T>
AT_INLINE Vec<T> acosh(Vec<T> x) {
  using V = Vec<T>;
  const Mask<T> is_large = x > elementary::either<T>(0x1p12, 0x1p27);
  const V t = x - V(1);
  const V logarithm = log1p(select(is_large, t, t + sqrt_aside(fma(t, t, t + t))));
  const V result = logarithm + select(is_large, V(elementary::kLn2), V(0));
  return select(x < V(1), V(elementary::kNan), result);
}

template <class T>
AT_INLINE Vec<T> atanh(Vec<T> x) {
  const Vec<T> a = abs(x);
  return copysign(Vec<T>(0.5) * log1p((a + a) / (Vec<T>(1) - a)), x);
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
