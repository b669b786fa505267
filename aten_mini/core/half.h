#pragma once

#include <cstdint>

#include <aten_mini/core/macros.h>

namespace at::inline mini {
namespace detail {

AT_HOST_DEVICE uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }
AT_HOST_DEVICE float float_of(uint32_t bits) { return __builtin_bit_cast(float, bits); }

AT_HOST_DEVICE float half_to_float(uint16_t half) {
  const uint32_t sign = (half & 0x8000U) << 16;
  const uint32_t magnitude = half & 0x7fffU;
  if (magnitude >= 0x7c00) return float_of(sign | 0x7f800000U | (magnitude << 13));
  if (magnitude < 0x0400) return float_of(sign | bits_of(static_cast<float>(magnitude) * 0x1p-24F));
  return float_of(sign | ((magnitude << 13) + ((127U - 15U) << 23)));
}

AT_HOST_DEVICE uint16_t float_to_half(float value) {
  const uint32_t sign = (bits_of(value) >> 16) & 0x8000U;
  const uint32_t magnitude = bits_of(value) & 0x7fffffffU;
  uint32_t half = 0;
  if (magnitude > 0x7f800000U) {
    half = 0x7e00;
  } else if (magnitude >= bits_of(65520.0F)) {
    half = 0x7c00;
  } else if (magnitude < bits_of(0x1p-14F)) {
    // The spacing of floats at 0.5 is that of subnormal halves, so the addition does the rounding.
    half = bits_of(float_of(magnitude) + 0.5F) - bits_of(0.5F);
  } else {
    const uint32_t tie_to_even = 0xfffU + ((magnitude >> 13) & 1U);
    half = (magnitude - ((127U - 15U) << 23) + tie_to_even) >> 13;
  }
  return static_cast<uint16_t>(sign | half);
}

AT_HOST_DEVICE uint16_t float_to_bfloat16(float value) {
  const uint32_t bits = bits_of(value);
  if ((bits & 0x7fffffffU) > 0x7f800000U) return 0x7fc0;
  return static_cast<uint16_t>((bits + 0x7fffU + ((bits >> 16) & 1U)) >> 16);
}

}  // namespace detail

/// An IEEE binary16 value. Arithmetic goes through float; conversion rounds to nearest even.
struct Half {
  uint16_t x;

  Half() = default;
  AT_HOST_DEVICE Half(float value) : x(detail::float_to_half(value)) {}
  AT_HOST_DEVICE operator float() const { return detail::half_to_float(x); }
};

/// The upper 16 bits of a float. Arithmetic goes through float; conversion rounds to nearest even.
struct BFloat16 {
  uint16_t x;

  BFloat16() = default;
  AT_HOST_DEVICE BFloat16(float value) : x(detail::float_to_bfloat16(value)) {}
  AT_HOST_DEVICE operator float() const { return detail::float_of(uint32_t{x} << 16); }
};

}  // namespace at::inline mini
