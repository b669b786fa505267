#pragma once

#include <concepts>

#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// An element of a complex tensor, laid out as std::complex<T>. It converts from that, and to it
/// with `as`, without the cost of its header.
template <class T>
struct Complex {
  using value_type = T;

  Complex() = default;
  AT_HOST_DEVICE constexpr Complex(T real_part, T imag_part) : re(real_part), im(imag_part) {}
  template <class Other>
    requires std::same_as<typename Other::value_type, T> && requires(Other z) { z.imag(); }
  constexpr Complex(const Other& z) : re(z.real()), im(z.imag()) {}

  AT_HOST_DEVICE constexpr T real() const { return re; }
  AT_HOST_DEVICE constexpr T imag() const { return im; }
  template <class Other>
  constexpr Other as() const {
    return Other(re, im);
  }

  friend constexpr bool operator==(const Complex&, const Complex&) = default;

  T re;
  T im;
};

template <class T>
inline constexpr bool is_complex_v = false;
template <class T>
inline constexpr bool is_complex_v<Complex<T>> = true;

namespace detail {

// The textbook formulas, for kernels. T may be a vector.

template <class T>
AT_INLINE Complex<T> times(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <class T>
AT_INLINE Complex<T> conjugate(Complex<T> z) {
  return {z.re, -z.im};
}

}  // namespace detail
}  // namespace at::inline mini
