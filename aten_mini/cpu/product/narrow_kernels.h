#pragma once

#include <aten_mini/cpu/product/product_loops.h>
#include <aten_mini/cpu/vec/dots.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/cpu/vec/widening.h>

// For narrow_loops.cpp: the arithmetic of each format. See Note [Narrow panels].
//
// A kernel takes a vector of a block's words apart into kParts `part`s. Each meets the next 32-bit
// word of a left row in `add`. A block of the left side has kLeftBytes, which `convert` makes from
// numbers of kLeftDtype. If integers have a header, the sums of each block go from `start`, and are
// `scaled` and added up as floats.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::narrow {

using detail::Extension;
using native::Ints;
using Floats = Vec<float>;
using Bits = native::Vector<uint32_t>;
using Shorts = native::Vector<uint16_t>;

#ifdef __aarch64__
inline constexpr int kVectors = 4;
#else
inline constexpr int kVectors = 2;
#endif
/// The filters of a panel.
inline constexpr int64_t kWidth = int64_t{kVectors} * Floats::kLanes;
inline constexpr int kBlock = 32;

AT_INLINE Ints word_at(const char* left) { return native::load<int32_t>(left) - Ints{}; }
AT_INLINE Floats as_floats(Ints numbers) {
  return __builtin_convertvector(numbers, native::Floats);
}

/// What most kernels have in common.
template <Format kOwn>
struct Kernel {
  static constexpr Format kFormat = kOwn;
  static constexpr FormatSizes kSizes = sizes_of(kOwn);
  static constexpr Extension kNeeds = Extension::None;
  static constexpr ScalarType kLeftDtype = kFloat;
  static constexpr int64_t kLeftBytes = kSizes.block * 4;
  static constexpr bool kSplitsBytes = false;
  static constexpr decltype(detail::ProductLoops::convert_left) convert = nullptr;
  using Sums = Floats;

  static AT_INLINE Floats add(Floats sums, const char* left, Floats weights) {
    return fma(Floats(native::load<float>(left)), weights, sums);
  }
};

struct WidenedBFloat16s : Kernel<Format::BFloat16> {
  static constexpr int kParts = 2;

  static AT_INLINE Floats part(const char* row, const char* /*header*/, int vector, int index) {
    const auto pairs = native::load<Bits>(row + vector * kVectorBytes);
    return native::Floats(index == 0 ? pairs << 16 : pairs & 0xffff0000);
  }
};

#ifdef AT_CPU_HAS_BFLOAT16_DOTS
struct BFloat16Dots : Kernel<Format::BFloat16> {
  static constexpr Extension kNeeds = Extension::BFloat16;
  static constexpr ScalarType kLeftDtype = kBFloat16;
  static constexpr int64_t kLeftBytes = 4;
  static constexpr int kParts = 1;

  static AT_INLINE Ints part(const char* row, const char* /*header*/, int vector, int /*index*/) {
    return native::load<Ints>(row + vector * kVectorBytes);
  }
  static AT_INLINE Floats add(Floats sums, const char* left, Ints weights) {
    return native::add_bfloat16_dots(sums.lanes, word_at(left), weights);
  }
};
#endif

struct WidenedHalves : Kernel<Format::Float16> {
  static constexpr int kParts = 2;

  static AT_INLINE Floats part(const char* row, const char* /*header*/, int vector, int index) {
    return load_widened(reinterpret_cast<const Half*>(row) + index * kWidth +
                        vector * Floats::kLanes);
  }
};

template <Format kOwn>
struct Groups : Kernel<kOwn> {
  static constexpr int kBits = sizes_of(kOwn).bits;
  static constexpr int kParts = 32 / kBits;

  static AT_INLINE Floats part(const char* row, const char* header, int vector, int index) {
    const Bits words = native::load<Bits>(row + vector * kVectorBytes);
    const Bits numbers = words >> (index % 4 * 8 + index / 4 * 4) & ((1 << kBits) - 1);
    const char* scales = header + vector * kVectorBytes;
    return (as_floats(Ints(numbers)) -
            native::load<native::Floats>(scales + kVectors * kVectorBytes)) *
           native::load<native::Floats>(scales);
  }
};

// The ways to multiply integers, all of them exact. `add` takes numbers without a sign first, if
// the instruction has such a side.

/// Bytes are widened to 16 bits: first the even ones, and then the odd ones.
struct Pairs {
  static constexpr Extension kNeeds = Extension::None;
  using Left = int16_t;
  static constexpr bool kIsMixed = false;

  static AT_INLINE Ints add(Ints sums, Ints a, Ints b) {
    return native::wrapping_sum(sums, native::dot_of_pairs(a, b));
  }
};

#ifdef AT_CPU_AVX
/// For nibbles alone, whose sums over a block fit 16 bits.
struct ShortSums {
  static constexpr Extension kNeeds = Extension::None;
  using Left = int8_t;
  static constexpr bool kIsMixed = true;

  static AT_INLINE Ints add(Ints sums, Ints a, Ints b) {
    return native::add_short_dots(sums, a, b);
  }
};
#endif

#ifdef AT_CPU_HAS_MIXED_DOTS
struct MixedDots {
  static constexpr Extension kNeeds = Extension::MixedBytes;
  using Left = int8_t;
  static constexpr bool kIsMixed = true;

  static AT_INLINE Ints add(Ints sums, Ints a, Ints b) {
    return native::add_mixed_dots(sums, a, b);
  }
};
#endif

#ifdef __aarch64__
struct SignedDots {
  static constexpr Extension kNeeds = Extension::SignedBytes;
  using Left = int8_t;
  static constexpr bool kIsMixed = false;

  static AT_INLINE Ints add(Ints sums, Ints a, Ints b) {
    return native::add_signed_dots(sums, a, b);
  }
};
#endif

/// What the kernels on integers have in common.
template <Format kOwn, class Dots>
struct Integers : Kernel<kOwn> {
  using Left = typename Dots::Left;
  using Sums = Ints;
  static constexpr Extension kNeeds = Dots::kNeeds;
  static constexpr bool kSplitsBytes = sizeof(Left) == 2;
  static constexpr int kParts = 8 / sizes_of(kOwn).bits * sizeof(Left);
};

/// A block of the left side is its integers; what the sums start from, which is the share of the
/// weights' offset, negated; and its scale. With Int4Sums its zero point follows, and the driver
/// writes those two.
template <Format kOwn, class Dots>
struct Blocks : Integers<kOwn, Dots> {
  using Left = typename Dots::Left;
  static constexpr int kBits = sizes_of(kOwn).bits;
  static constexpr bool kFlips = kBits == 8 && sizeof(Left) == 1 && !Dots::kIsMixed;
  static constexpr bool kHasShortSums = Dots::kIsMixed && Dots::kNeeds == Extension::None;
  static constexpr bool kTakesIntegers = kOwn == Format::Int4Sums;
  static constexpr ScalarType kLeftDtype = kTakesIntegers ? kChar : kFloat;
  static constexpr int64_t kStartAt = kBlock * sizeof(Left);
  static constexpr int64_t kScaleAt = kStartAt + 4;
  static constexpr int64_t kLeftBytes = kScaleAt + (kTakesIntegers ? 8 : 4);

  static AT_INLINE Ints part(const char* row, const char* /*header*/, int vector, int index) {
    const auto words = native::load<Shorts>(row + vector * kVectorBytes);
    if constexpr (sizeof(Left) == 2) {
      const int shift = index % 2 * 8 + index / 2 * 4;
      constexpr uint16_t kMask = (1 << kBits) - 1;
      return Ints(shift + kBits == 16 ? words >> shift : words >> shift & kMask);
    } else if constexpr (kBits == 4) {
      return Ints(words >> (index * 4) & 0x0f0f);
    } else {
      return Ints(kFlips ? words ^ 0x8080 : words);
    }
  }
  static AT_INLINE Ints start(const char* left) { return word_at(left + kStartAt); }
  static AT_INLINE Ints add(Ints sums, const char* left, Ints weights) {
    return Dots::add(sums, weights, word_at(left));
  }
  static AT_INLINE Floats scale(const char* header, int vector) {
    if constexpr (kTakesIntegers)
      return native::load<native::Floats>(header + vector * kVectorBytes);
    return load_widened(reinterpret_cast<const BFloat16*>(header) + vector * Floats::kLanes);
  }
  static AT_INLINE Floats scaled(Ints sums, const char* left, const char* header, int vector) {
    if constexpr (kHasShortSums) sums = native::dot_of_pairs(sums, Ints{} + 0x10001);
    Floats whole = as_floats(sums);
    if constexpr (kTakesIntegers) {
      whole = whole -
              Floats(native::load<float>(left + kScaleAt + 4)) *
                  Floats(native::load<native::Floats>(header + (kVectors + vector) * kVectorBytes));
    }
    return whole * Floats(native::load<float>(left + kScaleAt));
  }

  static void convert(char* to, const char* from, int64_t blocks, uint8_t flip) {
    for (; blocks > 0; --blocks, to += kLeftBytes, from += kBlock * (kTakesIntegers ? 1 : 4)) {
      int32_t levels[kBlock];
      if constexpr (kTakesIntegers) {
        for (int i = 0; i < kBlock; ++i) levels[i] = static_cast<int8_t>(from[i] ^ flip);
      } else {
        native::store(to + kScaleAt, quantize(levels, from));
      }
      Left narrowed[kBlock];
      for (int i = 0; i < kBlock; ++i) narrowed[i] = static_cast<Left>(levels[i]);
      __builtin_memcpy(to, narrowed, sizeof narrowed);
      native::store(to + kStartAt, start_for(levels));
    }
  }

 private:
  using Words = Vec<int32_t>;
  static constexpr int kCount = kBlock / Floats::kLanes;

  /// Returns the scale, which is not finite if the block is not.
  static AT_INLINE float quantize(int32_t* levels, const char* floats) {
    Words largest(0x04000000);  // whose inverse does not overflow
    AT_UNROLL for (int i = 0; i < kCount; ++i) {
      largest = maximum(largest, Words(native::load<Ints>(floats + i * kVectorBytes) & 0x7fffffff));
    }
    const Floats scale = Floats(native::Floats(spread_largest(largest).lanes)) * Floats(1.F / 127);
    const Floats inverse = Floats(1) / scale;
    const Floats rounder(0x1.8p23F);
    AT_UNROLL for (int i = 0; i < kCount; ++i) {
      const Floats shifted =
          fma(Floats(native::load<native::Floats>(floats + i * kVectorBytes)), inverse, rounder);
      (Words(Ints(shifted.lanes)) - Words(Ints(rounder.lanes))).store(levels + i * Floats::kLanes);
    }
    return scale[0];
  }

  template <size_t Distance = Floats::kLanes / 2>
  static AT_INLINE Vec<int32_t> spread_largest(Vec<int32_t> x) {
    x = maximum(x, x.template swap_lanes<Distance>());
    if constexpr (Distance > 1) x = spread_largest<Distance / 2>(x);
    return x;
  }

  static AT_INLINE uint32_t start_for(const int32_t* levels) {
    Words sums(0);
    AT_UNROLL for (int i = 0; i < kCount; ++i) sums =
        sums + Words::load(levels + i * Floats::kLanes);
    if constexpr (Floats::kLanes > 8) sums = sums + sums.template swap_lanes<8 % Floats::kLanes>();
    if constexpr (Floats::kLanes > 4) sums = sums + sums.template swap_lanes<4 % Floats::kLanes>();
    sums = (sums + sums.template swap_lanes<1>()) * Vec<int32_t>(kFlips ? 0 : -(1 << (kBits - 1)));
    // Each short sum has two of every four products.
    const auto low = static_cast<uint32_t>(sums[0]);
    const auto high = static_cast<uint32_t>(sums[2]);
    return kHasShortSums ? (low & 0xffff) | high << 16U : low + high;
  }
};

/// Where an instruction wants one side without a sign, the left side gets an offset.
template <class Dots>
struct Exact : Integers<Format::Int8, Dots> {
  using Left = typename Dots::Left;
  static constexpr ScalarType kLeftDtype = kChar;
  static constexpr int64_t kLeftBytes = 4 * sizeof(Left);
  static constexpr int kOffset = Dots::kIsMixed ? 128 : 0;

  static AT_INLINE Ints part(const char* row, const char* /*header*/, int vector, int index) {
    const auto words = native::load<Shorts>(row + vector * kVectorBytes);
    if constexpr (sizeof(Left) == 1) return Ints(words);
    return Ints(native::Vector<int16_t>(index == 0 ? words << 8 : words) >> 8);
  }
  static AT_INLINE Ints add(Ints sums, const char* left, Ints weights) {
    return Dots::add(sums, word_at(left), weights);
  }

  static void convert(char* __restrict to, const char* __restrict from, int64_t blocks,
                      uint8_t flip) {
    for (int64_t i = 0; i < 4 * blocks; ++i) {
      reinterpret_cast<Left*>(to)[i] = static_cast<int8_t>(from[i] ^ flip ^ kOffset);
    }
  }
};

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::narrow
