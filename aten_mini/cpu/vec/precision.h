#pragma once

#include <aten_mini/cpu/vec/polynomial.h>

// What lets one text of an elementary function serve float32 and float64.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::elementary {

template <class T>
inline constexpr bool kIsSingle = std::is_same_v<T, float>;

/// A constant that depends on the precision.
template <class T>
AT_INLINE Vec<T> either(float for_floats, double for_doubles) {
  return kIsSingle<T> ? Vec<T>(for_floats) : Vec<T>(for_doubles);
}

template <class T>
using Bits = native::Vector<std::conditional_t<kIsSingle<T>, uint32_t, uint64_t>>;

template <class T>
inline constexpr int kFractionBits = kIsSingle<T> ? 23 : 52;
template <class T>
inline constexpr int kExponentBias = kIsSingle<T> ? 127 : 1023;

inline constexpr float kInfinity = __builtin_huge_valf();
inline constexpr float kNan = __builtin_nanf("");

/// Adding it rounds a small number to an integer, which is then in the low bits.
template <class T>
inline constexpr T kRounder = 1.5 * kWholeFrom<T>;

inline constexpr double kLn2 = 0.6931471805599453;
inline constexpr double kLog2OfE = 1.4426950408889634;
/// ln 2 in two parts. The first is short, so that its products with exponents are exact.
template <class T>
inline constexpr T kLn2High = kIsSingle<T> ? 0x1.62e4p-1 : 0x1.62e42fefa38p-1;
template <class T>
inline constexpr T kLn2Low = kIsSingle<T> ? 0x1.7f7d1cp-20 : 0x1.ef35793c7673p-45;

/// a + b exactly, where a is 0 or has no lower an exponent than b.
template <class T>
struct ExactSum {
  AT_INLINE ExactSum(Vec<T> a, Vec<T> b) : rounded(a + b), lost(b - (rounded - a)) {}

  Vec<T> rounded;
  Vec<T> lost;
};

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

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::elementary
