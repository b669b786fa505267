#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <aten_mini/cpu/target.h>

// The target of this translation unit, and the few instructions that the compiler's vector
// extensions cannot spell. They are inline assembly, which reads the same for every vector width
// and on both compilers, and spares each loop file the intrinsics headers.

#if defined(AT_CPU_TARGET_AVX512)
#define AT_CPU_NAMESPACE avx512
#define AT_CPU_TARGET Avx512
#elif defined(AT_CPU_TARGET_AVX2)
#define AT_CPU_NAMESPACE avx2
#define AT_CPU_TARGET Avx2
#else
#define AT_CPU_NAMESPACE baseline
#define AT_CPU_TARGET Baseline
#endif

#if defined(AT_CPU_TARGET_AVX512) || defined(AT_CPU_TARGET_AVX2)
#define AT_CPU_AVX
#endif

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

inline constexpr Target kTarget = Target::AT_CPU_TARGET;
inline constexpr int kVectorBytes = 16 << static_cast<int>(kTarget);

namespace native {

template <class T, int Lanes>
struct VectorOf {
  typedef T type __attribute__((vector_size(Lanes * sizeof(T))));  // NOLINT(modernize-use-using)
};

/// The compiler's vector of Ts, by default a register full.
template <class T, int Lanes = kVectorBytes / sizeof(T)>
using Vector = typename VectorOf<T, Lanes>::type;

using Floats = Vector<float>;
using Doubles = Vector<double>;
using Bytes16 = Vector<uint8_t, 16>;

/// Reads or writes any value at any alignment.
template <class V>
AT_INLINE V load(const void* address) {
  V value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}
template <class V>
AT_INLINE void store(void* address, V value) {
  __builtin_memcpy(address, &value, sizeof value);
}

/// The numbers are those of the x86 instructions.
enum class Rounding : uint8_t { Nearest, Down, Up, TowardsZero };

// Declared for every target, and defined where the flag beside them is true.
template <class V>
AT_INLINE V fused_multiply_add(V a, V b, V c);  // kHasFma
template <Rounding Mode, class V>
AT_INLINE V round(V x);  // kHasRound

// Picks the instruction for floats or for doubles.
#define AT_FLOAT_ASM(V, for_floats, for_doubles, ...) \
  if constexpr (std::is_same_v<V, Floats>) {          \
    asm(for_floats : __VA_ARGS__);                    \
  } else {                                            \
    asm(for_doubles : __VA_ARGS__);                   \
  }

#if defined(AT_CPU_AVX)

inline constexpr bool kHasFma = true;
inline constexpr bool kHasRound = true;

template <class V>
AT_INLINE V fused_multiply_add(V a, V b, V c) {
  AT_FLOAT_ASM(V, "vfmadd231ps %2, %1, %0", "vfmadd231pd %2, %1, %0", "+v"(c) : "v"(a), "v"(b))
  return c;
}

template <Rounding Mode, class V>
AT_INLINE V round(V x) {
  constexpr int kControl = static_cast<int>(Mode) | 8;  // 8 keeps the inexact flag quiet
  V y;
#ifdef AT_CPU_TARGET_AVX512
  AT_FLOAT_ASM(V, "vrndscaleps %2, %1, %0", "vrndscalepd %2, %1, %0", "=v"(y) : "v"(x),
               "n"(kControl))
#else
  AT_FLOAT_ASM(V, "vroundps %2, %1, %0", "vroundpd %2, %1, %0", "=x"(y) : "x"(x), "n"(kControl))
#endif
  return y;
}

template <class V>
AT_INLINE V sqrt(V x) {
  V y;
  AT_FLOAT_ASM(V, "vsqrtps %1, %0", "vsqrtpd %1, %0", "=v"(y) : "v"(x))
  return y;
}

/// a < b ? a : b, and a > b ? a : b.
template <class V>
AT_INLINE V lesser(V a, V b) {
  V y;
  AT_FLOAT_ASM(V, "vminps %2, %1, %0", "vminpd %2, %1, %0", "=v"(y) : "v"(a), "v"(b))
  return y;
}
template <class V>
AT_INLINE V greater(V a, V b) {
  V y;
  AT_FLOAT_ASM(V, "vmaxps %2, %1, %0", "vmaxpd %2, %1, %0", "=v"(y) : "v"(a), "v"(b))
  return y;
}

#else

template <class V>
AT_INLINE V lesser(V a, V b) {
  return a < b ? a : b;
}
template <class V>
AT_INLINE V greater(V a, V b) {
  return a > b ? a : b;
}

#ifdef __aarch64__

inline constexpr bool kHasFma = true;
inline constexpr bool kHasRound = true;

template <class V>
AT_INLINE V fused_multiply_add(V a, V b, V c) {
  AT_FLOAT_ASM(V, "fmla %0.4s, %1.4s, %2.4s", "fmla %0.2d, %1.2d, %2.2d", "+w"(c) : "w"(a), "w"(b))
  return c;
}

template <Rounding Mode, class V>
AT_INLINE V round(V x) {
  V y;
  if constexpr (Mode == Rounding::Nearest) {
    AT_FLOAT_ASM(V, "frintn %0.4s, %1.4s", "frintn %0.2d, %1.2d", "=w"(y) : "w"(x))
  } else if constexpr (Mode == Rounding::Down) {
    AT_FLOAT_ASM(V, "frintm %0.4s, %1.4s", "frintm %0.2d, %1.2d", "=w"(y) : "w"(x))
  } else if constexpr (Mode == Rounding::Up) {
    AT_FLOAT_ASM(V, "frintp %0.4s, %1.4s", "frintp %0.2d, %1.2d", "=w"(y) : "w"(x))
  } else {
    AT_FLOAT_ASM(V, "frintz %0.4s, %1.4s", "frintz %0.2d, %1.2d", "=w"(y) : "w"(x))
  }
  return y;
}

template <class V>
AT_INLINE V sqrt(V x) {
  V y;
  AT_FLOAT_ASM(V, "fsqrt %0.4s, %1.4s", "fsqrt %0.2d, %1.2d", "=w"(y) : "w"(x))
  return y;
}

#else

inline constexpr bool kHasFma = false;
inline constexpr bool kHasRound = false;

template <class V>
AT_INLINE V sqrt(V x) {
#ifdef __x86_64__
  AT_FLOAT_ASM(V, "sqrtps %0, %0", "sqrtpd %0, %0", "+x"(x))
#else
  for (size_t i = 0; i < sizeof x / sizeof x[0]; ++i) x[i] = __builtin_sqrt(x[i]);
#endif
  return x;
}

#endif
#endif

/// The bits of `set` where `mask` has a 1, and else those of `clear`.
template <class V>
AT_INLINE V blend_bits(V mask, V set, V clear) {
#ifdef AT_CPU_TARGET_AVX512
  // Clang 14 picks this instruction too, but gets its table wrong when it merges a `select` into
  // it.
  asm("vpternlogd $0xd8, %2, %1, %0" : "+v"(clear) : "v"(set), "v"(mask));
  return clear;
#else
  using Bits = decltype(mask < set);
  return V((Bits(set) & Bits(mask)) | (Bits(clear) & ~Bits(mask)));
#endif
}

#ifdef AT_CPU_TARGET_AVX512

/// x 2^n for a whole n, rounded once.
template <class V>
AT_INLINE V scale(V x, V n) {
  V y;
  AT_FLOAT_ASM(V, "vscalefps %2, %1, %0", "vscalefpd %2, %1, %0", "=v"(y) : "v"(x), "v"(n))
  return y;
}

/// 1 / x and its root, to 14 bits.
AT_INLINE Floats rough_inverse(Floats x) {
  Floats y;
  asm("vrcp14ps %1, %0" : "=v"(y) : "v"(x));
  return y;
}
template <class V>
AT_INLINE V rough_inverse_root(V x) {
  V y;
  AT_FLOAT_ASM(V, "vrsqrt14ps %1, %0", "vrsqrt14pd %1, %0", "=v"(y) : "v"(x))
  return y;
}

/// c - a b, rounded once.
template <class V>
AT_INLINE V fused_remainder(V a, V b, V c) {
  AT_FLOAT_ASM(V, "vfnmadd231ps %2, %1, %0", "vfnmadd231pd %2, %1, %0", "+v"(c) : "v"(a), "v"(b))
  return c;
}

/// Whether `low` < 0 < `high` in every lane.
template <class V>
AT_INLINE bool straddle_zero(V low, V high) {
  uint16_t lanes;
  AT_FLOAT_ASM(V, "vcmplt_oqps %3, %1, %0; vcmplt_oqps %2, %3, %0%{%0%}",
               "vcmplt_oqpd %3, %1, %0; vcmplt_oqpd %2, %3, %0%{%0%}", "=Yk"(lanes) : "v"(low),
               "v"(high), "v"(V{}))
  return lanes == (1U << sizeof(V) / sizeof(low[0])) - 1;
}

/// The n and the m in [1, 2) for which |x| = m 2^n. Subnormals have them too.
template <class V>
AT_INLINE V exponent(V x) {
  V n;
  AT_FLOAT_ASM(V, "vgetexpps %1, %0", "vgetexppd %1, %0", "=v"(n) : "v"(x))
  return n;
}
template <class V>
AT_INLINE V mantissa(V x) {
  V m;
  AT_FLOAT_ASM(V, "vgetmantps $4, %1, %0", "vgetmantpd $4, %1, %0", "=v"(m) : "v"(x))
  return m;
}

/// The same m, halved where that is nearer to 1: in [0.75, 1.5).
AT_INLINE Floats mantissa_near_one(Floats x) {
  Floats m;
  asm("vgetmantps $7, %1, %0" : "=v"(m) : "v"(x));
  return m;
}

/// `y` where x is positive and finite; minus infinity at 0, infinity at infinity, and else NaN.
template <class V>
AT_INLINE V with_log_limits(V x, V y) {
  // A response for each class of x: from the last digit on, two kinds of NaN, 0, 1, the infinities,
  // negative and positive.
  AT_FLOAT_ASM(V, "vfixupimmps $0, %2, %1, %0", "vfixupimmpd $0, %2, %1, %0", "+v"(y) : "v"(x),
               "v"(Vector<int32_t>{} + 0x03530422))
  return y;
}

/// Byte i is the top bit of lane i, which has `Size` bytes. A shuffle cannot move bytes that far.
template <size_t Size>
AT_INLINE Vector<uint8_t> bools_of(Vector<uint8_t> lanes) {
  uint64_t bits;
  if constexpr (Size == 8) {
    asm("vpmovq2m %1, %0" : "=Yk"(bits) : "v"(lanes));
  } else {
    static_assert(Size == 4);
    asm("vpmovd2m %1, %0" : "=Yk"(bits) : "v"(lanes));
  }
  Vector<uint8_t> bools;
  asm("vmovdqu8 %2, %0%{%1%}%{z%}" : "=v"(bools) : "Yk"(bits), "v"(Vector<uint8_t>{} + 1));
  return bools;
}

/// Lane i is the entry that the low five bits of `indices[i]` name.
AT_INLINE Floats look_up_32(const float* table, Floats indices) {
  asm("vpermi2ps %2, %1, %0"
      : "+v"(indices)
      : "v"(load<Floats>(table)), "v"(load<Floats>(table + 16)));
  return indices;
}

#endif

#undef AT_FLOAT_ASM

#ifdef __x86_64__

/// The top bit of each byte.
AT_INLINE uint64_t top_bits(Vector<uint8_t> bytes) {
  uint64_t bits;
#if defined(AT_CPU_TARGET_AVX512)
  asm("vpmovb2m %1, %0" : "=k"(bits) : "v"(bytes));
#elif defined(AT_CPU_AVX)
  asm("vpmovmskb %1, %k0" : "=r"(bits) : "x"(bytes));
#else
  asm("pmovmskb %1, %k0" : "=r"(bits) : "x"(bytes));
#endif
  return bits;
}
inline constexpr int kBitsPerByte = 1;

#else

/// Four bits of each byte.
AT_INLINE uint64_t top_bits(Vector<uint8_t> bytes) {
  const auto halves = __builtin_convertvector(Vector<uint16_t>(bytes) >> 4, Vector<uint8_t, 8>);
  return load<uint64_t>(&halves);
}
inline constexpr int kBitsPerByte = 4;

#endif

#if defined(AT_CPU_AVX) || defined(__aarch64__)
#define AT_CPU_HAS_HALF_AND_LOOKUP

/// The bits of as many binary16 values as there are floats in a register.
using Halves = Vector<uint16_t, kVectorBytes / sizeof(float)>;

AT_INLINE Floats widen_halves(Halves halves) {
  Floats floats;
#ifdef __aarch64__
  asm("fcvtl %0.4s, %1.4h" : "=w"(floats) : "w"(halves));
#else
  asm("vcvtph2ps %1, %0" : "=v"(floats) : "v"(halves));
#endif
  return floats;
}

AT_INLINE Floats widen_bfloat16s(Halves values) {
  Vector<uint32_t> words;
#ifdef __aarch64__
  asm("uxtl %0.4s, %1.4h" : "=w"(words) : "w"(values));
#else
  asm("vpmovzxwd %1, %0" : "=v"(words) : "v"(values));
#endif
  return Floats(words << 16);
}

AT_INLINE Halves narrow_to_halves(Floats floats) {
  Halves halves;
#ifdef __aarch64__
  asm("fcvtn %0.4h, %1.4s" : "=w"(halves) : "w"(floats));
#else
  asm("vcvtps2ph $0, %1, %0" : "=v"(halves) : "v"(floats));
#endif
  return halves;
}

/// Byte i of the result is table[indices[i]].
AT_INLINE Bytes16 look_up(Bytes16 table, Bytes16 indices) {
  Bytes16 bytes;
#ifdef __aarch64__
  asm("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(bytes) : "w"(table), "w"(indices));
#else
  asm("vpshufb %2, %1, %0" : "=v"(bytes) : "v"(table), "v"(indices));
#endif
  return bytes;
}

#endif

/// Writes to an aligned address past the cache, which saves reading the line first. Other threads
/// may not see it until `finish_streaming`.
AT_INLINE void stream(void* address, Bytes16 bytes) {
#if defined(AT_CPU_AVX)
  asm("vmovntdq %1, %0" : "=m"(*static_cast<Bytes16*>(address)) : "v"(bytes));
#elif defined(__x86_64__)
  asm("movntdq %1, %0" : "=m"(*static_cast<Bytes16*>(address)) : "x"(bytes));
#else
  store(address, bytes);
#endif
}

AT_INLINE void finish_streaming() {
#ifdef __x86_64__
  asm volatile("sfence" ::: "memory");
#endif
}

}  // namespace native
}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
