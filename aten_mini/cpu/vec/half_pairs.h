#pragma once

#include <aten_mini/cpu/vec/vec.h>

// A register full of 16-bit floats as two of float32, for work that treats all lanes alike. Each
// format splits its lanes in the order that is cheapest, and puts them back in theirs.

#ifdef AT_CPU_HAS_HALF_AND_LOOKUP

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

struct FloatPair {
  Vec<float> first;
  Vec<float> second;
};

struct HalfPairs {
  static AT_INLINE FloatPair load(const uint16_t* address) {
    return {native::widen_halves(native::load<native::Halves>(address)),
            native::widen_halves(native::load<native::Halves>(address + Vec<float>::kLanes))};
  }
  static AT_INLINE void store(uint16_t* address, FloatPair pair) {
    native::store(address, native::narrow_to_halves(pair.first.lanes));
    native::store(address + Vec<float>::kLanes, native::narrow_to_halves(pair.second.lanes));
  }
};

/// Each element becomes the upper half of a float, and nothing is rounded. That shows the sign of
/// either format, and keeps its other bits.
struct SignPairs {
  using Words = native::Vector<uint32_t>;

  static AT_INLINE FloatPair load(const uint16_t* address) {
    const auto words = native::load<Words>(address);
    return {native::Floats(words << 16), native::Floats(words & 0xffff0000U)};
  }
  static AT_INLINE void store(uint16_t* address, FloatPair pair) {
    native::store(address, Words(pair.first.lanes) >> 16 | Words(pair.second.lanes));
  }
};

struct BFloat16Pairs : SignPairs {
  /// Rounds as `BFloat16` does, on the upper and the lower halves of both vectors at once. A NaN
  /// must show in its upper half, as every quiet one does.
  static AT_INLINE void store(uint16_t* address, FloatPair pair) {
    using Shorts = native::Vector<uint16_t>;
    const auto even = Words(pair.first.lanes);
    const auto odd = Words(pair.second.lanes);
    const auto upper = Shorts(even >> 16 | (odd & 0xffff0000U));
    const auto lower = Shorts((even & 0xffffU) | odd << 16);
    const Shorts rounded = (lower | (upper & 1)) > 0x8000 ? upper + 1 : upper;
    const auto magnitude = native::Vector<int16_t>(upper & 0x7fff);
    native::store(address, magnitude > 0x7f80 ? Shorts{} + 0x7fc0 : rounded);
  }
};

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE

#endif
