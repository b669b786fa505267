#pragma once

#include <aten_mini/cpu/vec/native.h>

// The instructions that multiply the small numbers within 32-bit words, and add each word's
// products to its sum. The caller asks `has_extension` for those that need one.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::native {

using Ints = Vector<int32_t>;

AT_INLINE Ints wrapping_sum(Ints a, Ints b) {
  return Ints(Vector<uint32_t>(a) + Vector<uint32_t>(b));
}

/// Keeps the compiler from reordering a chain of sums, for which it would lack registers.
template <class V>
AT_INLINE void keep_in_register(V& x) {
#ifdef __aarch64__
  asm("" : "+w"(x));
#else
  asm("" : "+v"(x));
#endif
}

/// Of signed 16-bit numbers.
AT_INLINE Ints dot_of_pairs(Ints a, Ints b) {
#if defined(AT_CPU_AVX)
  Ints sums;
  asm("vpmaddwd %2, %1, %0" : "=v"(sums) : "v"(a), "v"(b));
  return sums;
#elif defined(__x86_64__)
  asm("pmaddwd %1, %0" : "+x"(a) : "x"(b));
  return a;
#else
  using Bits = Vector<uint32_t>;
  return wrapping_sum((Ints(Bits(a) << 16) >> 16) * (Ints(Bits(b) << 16) >> 16),
                      (a >> 16) * (b >> 16));
#endif
}

#ifdef AT_CPU_AVX

/// Adds the products of two bytes to each 16-bit sum. They saturate unless `plain` is below 129.
AT_INLINE Ints add_short_dots(Ints sums, Ints plain, Ints with_sign) {
  using Shorts = Vector<uint16_t>;
  Shorts products;
  asm("vpmaddubsw %2, %1, %0" : "=v"(products) : "v"(plain), "v"(with_sign));
  return Ints(Shorts(sums) + products);
}

#endif

#if defined(AT_CPU_AVX) || defined(__aarch64__)
#define AT_CPU_HAS_MIXED_DOTS

/// Of four bytes without a sign and four with one. Extension::MixedBytes.
AT_INLINE Ints add_mixed_dots(Ints sums, Ints plain, Ints with_sign) {
#if defined(AT_CPU_TARGET_AVX512)
  asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(plain), "v"(with_sign));
#elif defined(AT_CPU_TARGET_AVX2)
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(plain), "x"(with_sign));
#else
  asm(".arch armv8.2-a+i8mm\n usdot %0.4s, %1.16b, %2.16b"
      : "+w"(sums)
      : "w"(plain), "w"(with_sign));
#endif
  return sums;
}

#endif

#ifdef __aarch64__

/// Extension::SignedBytes.
AT_INLINE Ints add_signed_dots(Ints sums, Ints a, Ints b) {
  asm(".arch armv8.2-a+dotprod\n sdot %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(a), "w"(b));
  return sums;
}

#endif

#if defined(AT_CPU_TARGET_AVX512) || defined(__aarch64__)
#define AT_CPU_HAS_BFLOAT16_DOTS

/// Subnormals count as zero. Extension::BFloat16.
AT_INLINE Floats add_bfloat16_dots(Floats sums, Ints a, Ints b) {
#ifdef __aarch64__
  asm(".arch armv8.2-a+bf16\n bfdot %0.4s, %1.8h, %2.8h" : "+w"(sums) : "w"(a), "w"(b));
#else
  asm("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
#endif
  return sums;
}

#endif

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::native
