#pragma once

#include <limits>

#include <aten_mini/cpu/vec/complex.h>
#include <aten_mini/cpu/vec/elementary.h>

// For complex_loops.cpp: the functions of complex numbers that take more than a line.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

/// Its members are not inlined, as several formulas share each of them.
template <class T>
struct ComplexMath {
  using V = Vec<T>;
  using Z = ComplexVec<T>;

  static AT_INLINE V infinity() { return V(std::numeric_limits<T>::infinity()); }
  static AT_INLINE Mask<T> is_infinite(Z z) {
    return abs(z.re) == infinity() || abs(z.im) == infinity();
  }
  static AT_INLINE Mask<T> is_zero(Z z) { return z.re == V(0) && z.im == V(0); }

  /// Parts whose squares would leave the range are scaled by a power of two, which loses nothing.
  static AT_INLINE V magnitude(Z z) {
    constexpr T kLarge = sizeof(T) == sizeof(float) ? 0x1p50 : 0x1p450;
    constexpr T kStep = sizeof(T) == sizeof(float) ? 0x1p90 : 0x1p600;
    const V larger = maximum(abs(z.re), abs(z.im));
    const Mask<T> is_large = larger > V(kLarge);
    const Mask<T> is_small = larger < V(1 / kLarge);
    const Z scaled = z * select(is_large, V(1 / kStep), select(is_small, V(kStep), V(1)));
    const V root = sqrt(fma(scaled.re, scaled.re, scaled.im * scaled.im));
    return select(is_infinite(z), infinity(),
                  root * select(is_large, V(kStep), select(is_small, V(1 / kStep), V(1))));
  }

  /// The divisor is scaled first, so that its square cannot overflow.
  static AT_INLINE Z quotient(Z a, Z b) {
    const V larger = maximum(abs(b.re), abs(b.im));
    const Z unit = {b.re / larger, b.im / larger};
    const Z product = a * unit.conjugate() * (V(1) / fma(unit.re, unit.re, unit.im * unit.im));
    const Z dividend = select(larger == V(0), a, product);
    return {dividend.re / larger, dividend.im / larger};
  }

  [[gnu::noinline]] static V angle(V re, V im) { return atan2(im, re); }
  [[gnu::noinline]] static Z turn(V angle) { return {cos(angle), sin(angle)}; }

  [[gnu::noinline]] static Z exponential(V re, V im) {
    const Z z = turn(im) * exp(re);
    return {z.re, select(im == V(0), im, z.im)};
  }

  [[gnu::noinline]] static Z logarithm(V re, V im) {
    return {log(magnitude({re, im})), angle(re, im)};
  }

  [[gnu::noinline]] static Z root(V re, V im) {
    const V larger = sqrt(fma(abs(re), V(0.5), magnitude({re, im}) * V(0.5)));
    const V ratio = select(abs(im) == infinity(), infinity(), abs(im) * V(0.5) / larger);
    const V smaller = select(larger == V(0), V(0), ratio);
    const Mask<T> is_left = re < V(0);
    return {select(is_left, smaller, larger), copysign(select(is_left, larger, smaller), im)};
  }

  static AT_INLINE Z power(Z base, Z exponent) {
    const Z product = logarithm(base.re, base.im) * exponent;
    const Z z = select(is_zero(base) && exponent.re > V(0), Z{V(0), V(0)},
                       exponential(product.re, product.im));
    return select(is_zero(exponent), Z{V(1), V(0)}, z);
  }
};

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
