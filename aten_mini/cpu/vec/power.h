#pragma once

#include <aten_mini/cpu/vec/exponential.h>
#include <aten_mini/cpu/vec/logarithmic.h>
#include <aten_mini/ops/elementary.h>

// x^y as e^(y ln x), where the logarithm needs about ten bits more than the result.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {
namespace elementary {

/// (2^exponent (1 + f))^y, to the precision of a float.
AT_INLINE Doubles wide_power(Doubles exponent, Doubles f, Doubles y) {
  const Doubles s = f / (f + Doubles(2));
  const Doubles atanh = s * polynomial(s * s, 1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11);
  const Doubles t = clamp(y * fma(atanh, Doubles(2 / kLn2), exponent), Doubles(-160), Doubles(130));
  const Doubles shifted = t + Doubles(kRounder<double>);
  const Doubles r = (t - (shifted - Doubles(kRounder<double>))) * Doubles(kLn2);
  const Doubles scale = native::Doubles((Bits<double>(shifted.lanes) + 1023) << 52);
  return scale * polynomial(r, 1.0, 1.0, 0.5, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040);
}

AT_INLINE Floats power_of_magnitude(Floats base, Floats y) {
  const LogParts parts(base);
  const Floats exponent = with_log_limits(base, parts.exponent);
  return narrow(wide_power(widen<0>(exponent), widen<0>(parts.f), widen<0>(y)),
                wide_power(widen<1>(exponent), widen<1>(parts.f), widen<1>(y)));
}

/// a b exactly, given a fused multiply-add.
struct ExactProduct {
  AT_INLINE ExactProduct(Doubles a, Doubles b) : rounded(a * b), lost(fma(a, b, -rounded)) {}

  Doubles rounded;
  Doubles lost;
};

/// ln(1 + f) is 2 s + 2 s^3 / 3 + 2 s^5 / 5 and so on, for s = f / (2 + f). The first two terms
/// keep what their roundings lose.
AT_INLINE ExactSum<double> long_log(Doubles x) {
  using V = Doubles;
  const LogParts parts(x);
  const ExactSum divisor(V(2), parts.f);
  const V inverse = V(1) / divisor.rounded;
  const V s = parts.f * inverse;
  const V s_lost = fma(-s, divisor.lost, fma(-s, divisor.rounded, parts.f)) * inverse;
  const ExactProduct square(s, s);
  const V z = square.rounded;
  const ExactProduct cube(z, s);
  const ExactProduct second(cube.rounded, V(2.0 / 3));
  const V second_lost = fma(fma(square.lost, s, cube.lost), V(2.0 / 3),
                            fma(cube.rounded, V(0x1p-53 / 3), second.lost));
  const V small = fma(s_lost + s_lost, fma(z, z, z) + V(1),
                      fma(parts.exponent, V(kLn2Low<double>), second_lost));
  const V later = polynomial(z, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17,
                             2.0 / 19, 2.0 / 21, 2.0 / 23, 2.0 / 25);
  const ExactSum one_term(parts.exponent * V(kLn2High<double>), s + s);
  const ExactSum two_terms(one_term.rounded, second.rounded);
  return {two_terms.rounded, fma(cube.rounded * z, later, one_term.lost + two_terms.lost + small)};
}

AT_INLINE Doubles power_of_magnitude(Doubles base, Doubles y) {
  if constexpr (!native::kHasFma) {
    return map_lanes([](double a, double b) { return formula::pow(a, b); }, base, y);
  }
  using V = Doubles;
  const ExactSum logarithm = long_log(base);
  const ExactProduct t(y, with_log_limits(base, logarithm.rounded));
  const V lost = select(abs(t.rounded) < V(746), fma(y, logarithm.lost, t.lost), V(0));
  return ExpParts(clamp(t.rounded, V(-746), V(711)), lost).value();
}

}  // namespace elementary

template <class T>
AT_INLINE Vec<T> pow(Vec<T> x, Vec<T> y) {
  using V = Vec<T>;
  const V one(1);
  const V base = abs(x);
  const V magnitude = elementary::power_of_magnitude(base, y);
  const Mask<T> is_whole = rint(y) == y;
  const Mask<T> is_odd = is_whole && rint(y * V(0.5)) != y * V(0.5);
  const V exact = select(y == V(0) || (base == one && is_whole) || x == one, one, magnitude);
  const Mask<T> is_complex = x < V(0) && base != V(elementary::kInfinity) && !is_whole;
  return select(is_complex, V(elementary::kNan), select(is_odd, copysign(exact, x), exact));
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
