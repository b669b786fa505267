#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cpu/vec/vec.h>

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

/// Reads elements E as a vector of their compute type.
template <class E>
AT_INLINE auto load_widened(const E* address) {
  if constexpr (std::is_arithmetic_v<E>) {
    return Vec<E>::load(address);
  } else {
    float values[Vec<float>::kLanes];
    for (int i = 0; i < Vec<float>::kLanes; ++i) values[i] = convert<float>(address[i]);
    return Vec<float>::load(values);
  }
}

#ifdef AT_CPU_HAS_HALF_AND_LOOKUP

AT_INLINE Vec<float> load_widened(const Half* address) {
  return native::widen_halves(native::load<native::Halves>(address));
}

AT_INLINE Vec<float> load_widened(const BFloat16* address) {
  return native::widen_bfloat16s(native::load<native::Halves>(address));
}

#endif

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
