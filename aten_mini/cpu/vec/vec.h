#pragma once

#include <utility>

#include <aten_mini/cpu/vec/native.h>
#include <aten_mini/cpu/vec/partial.h>

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

/// The result of comparing two Vec<T>: all bits set in the lanes where it holds.
template <class T>
struct Mask {
  using Native = decltype(native::Vector<T>{} == native::Vector<T>{});
  static constexpr int kLanes = kVectorBytes / sizeof(T);

  /// True in the first `count` lanes.
  static AT_INLINE Mask first(int64_t count) {
    using Lane = std::remove_cvref_t<decltype(Native{}[0])>;
    return {indices(std::make_index_sequence<kLanes>()) < static_cast<Lane>(count)};
  }

  /// Writes one bool for each lane, as the stores of Vec write elements.
  AT_INLINE void store(bool* address) const {
    const Native bytes = as_bools(std::make_index_sequence<kVectorBytes>());
    __builtin_memcpy(address, &bytes, kLanes);
  }
  AT_INLINE void store_tail(bool* address, int64_t count) const {
    const Native bytes = as_bools(std::make_index_sequence<kVectorBytes>());
    native::store_ends(address, native::Words<>(bytes), count);
  }

#ifdef AT_CPU_TARGET_AVX2
  /// Those of four masks, one after another.
  static AT_INLINE void store(const Mask (&masks)[4], bool* address) {
    using Words = native::Vector<int32_t>;
    using Halves = native::Vector<int16_t>;
    const auto pair = [&](int i) {
      return Halves(__builtin_ia32_packssdw256(Words(masks[i].lanes), Words(masks[i + 1].lanes)));
    };
    // Packing keeps to each half of a register, so the words are then put in order.
    const auto packed = Words(__builtin_ia32_packsswb256(pair(0), pair(2))) & 0x01010101;
    const auto bytes =
        native::Vector<uint8_t>(__builtin_shufflevector(packed, packed, 0, 4, 1, 5, 2, 6, 3, 7));
    if constexpr (sizeof(T) == 4) {
      native::store(address, bytes);
    } else {
      native::store(address, __builtin_convertvector(Halves(bytes), native::Vector<uint8_t, 16>));
    }
  }
#endif

  friend AT_INLINE Mask operator!(Mask a) { return {~a.lanes}; }
  friend AT_INLINE Mask operator&&(Mask a, Mask b) { return {a.lanes & b.lanes}; }
  friend AT_INLINE Mask operator||(Mask a, Mask b) { return {a.lanes | b.lanes}; }
  friend AT_INLINE Mask operator!=(Mask a, Mask b) { return {a.lanes ^ b.lanes}; }
  friend AT_INLINE Mask operator==(Mask a, Mask b) { return {~(a.lanes ^ b.lanes)}; }

  friend AT_INLINE bool any(Mask mask) { return mask.bits() != 0; }

  /// The first lane that is true, or a number beyond the lanes.
  AT_INLINE int64_t find_first() const {
    const uint64_t set = bits();
    return (set == 0 ? 64 : __builtin_ctzll(set)) / (native::kBitsPerByte * sizeof(T));
  }

  Native lanes;

 private:
  AT_INLINE uint64_t bits() const { return native::top_bits(native::Vector<uint8_t>(lanes)); }

  template <size_t... I>
  static AT_INLINE Native indices(std::index_sequence<I...>) {
    return Native{I...};
  }

  /// One byte of each lane, moved to the front.
  template <size_t... I>
  AT_INLINE Native as_bools(std::index_sequence<I...>) const {
#ifdef AT_CPU_TARGET_AVX512
    if constexpr (sizeof(T) == 1) {
      return lanes & 1;
    } else {
      return Native(native::bools_of<sizeof(T)>(native::Vector<uint8_t>(lanes)));
    }
#else
    const auto bytes = native::Vector<uint8_t>(lanes);
    return Native(__builtin_shufflevector(bytes, bytes, (I < kLanes ? int{I * sizeof(T)} : -1)...) &
                  1);
#endif
  }
};

/// A register full of Ts, on which operators work lane by lane. Integers wrap.
template <class T>
struct Vec {
  using Element = T;
  using Native = native::Vector<T>;
  static constexpr int kLanes = kVectorBytes / sizeof(T);

  Vec() = default;
  AT_INLINE Vec(Native values) : lanes(values) {}
  /// The same number in every lane.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  AT_INLINE explicit Vec(Number value) : lanes(static_cast<T>(value) - Native{}) {}

  static AT_INLINE Vec load(const T* address) { return native::load<Native>(address); }
  AT_INLINE void store(T* address) const { native::store(address, lanes); }

  /// Reads only the first `count` lanes, fewer than kLanes.
  static AT_INLINE Vec load(const T* address, int64_t count, Vec padding) {
    const Vec loaded = Native(native::load_first_bytes(address, count * sizeof(T)));
    return select(Mask<T>::first(count), loaded, padding);
  }

  /// Read and write `count` elements, fewer than kLanes, for work that treats all lanes alike. The
  /// lanes are in an order that depends only on `count`, and each holds one of the elements.
  static AT_INLINE Vec load_tail(const T* address, int64_t count) {
    return Native(native::load_ends(address, count * sizeof(T)));
  }
  AT_INLINE void store_tail(T* address, int64_t count) const {
    native::store_ends(address, native::Words<>(lanes), count * sizeof(T));
  }

  AT_INLINE T operator[](int lane) const { return lanes[lane]; }

  /// Lane i of the result is lane i ^ Distance.
  template <size_t Distance>
  AT_INLINE Vec swap_lanes() const {
    return swap_lanes<Distance>(std::make_index_sequence<kLanes>());
  }

  friend AT_INLINE Vec operator+(Vec a, Vec b) { return Native(a.wrapping() + b.wrapping()); }
  friend AT_INLINE Vec operator-(Vec a, Vec b) { return Native(a.wrapping() - b.wrapping()); }
  friend AT_INLINE Vec operator*(Vec a, Vec b) { return Native(a.wrapping() * b.wrapping()); }
  friend AT_INLINE Vec operator-(Vec a) { return Native(-a.wrapping()); }
  friend AT_INLINE Vec operator/(Vec a, Vec b) {
    static_assert(std::is_floating_point_v<T>, "integers divide with `quotient`");
    return a.lanes / b.lanes;
  }

  // For integers.
  friend AT_INLINE Vec operator&(Vec a, Vec b) { return a.lanes & b.lanes; }
  friend AT_INLINE Vec operator|(Vec a, Vec b) { return a.lanes | b.lanes; }
  friend AT_INLINE Vec operator^(Vec a, Vec b) { return a.lanes ^ b.lanes; }
  friend AT_INLINE Vec operator~(Vec a) { return ~a.lanes; }

  friend AT_INLINE Mask<T> operator==(Vec a, Vec b) { return {a.lanes == b.lanes}; }
  friend AT_INLINE Mask<T> operator!=(Vec a, Vec b) { return {a.lanes != b.lanes}; }
  friend AT_INLINE Mask<T> operator<(Vec a, Vec b) { return {a.lanes < b.lanes}; }
  friend AT_INLINE Mask<T> operator<=(Vec a, Vec b) { return {a.lanes <= b.lanes}; }
  friend AT_INLINE Mask<T> operator>(Vec a, Vec b) { return {a.lanes > b.lanes}; }
  friend AT_INLINE Mask<T> operator>=(Vec a, Vec b) { return {a.lanes >= b.lanes}; }

  friend AT_INLINE Vec select(Mask<T> condition, Vec if_true, Vec if_false) {
    if constexpr (kTarget == Target::Baseline) {
      // SSE2 cannot test 64-bit lanes, so the compiler would take them one by one.
      using Bits = typename Mask<T>::Native;
      return Native((condition.lanes & Bits(if_true.lanes)) |
                    (~condition.lanes & Bits(if_false.lanes)));
    } else {
      return condition.lanes ? if_true.lanes : if_false.lanes;
    }
  }

  Native lanes;

 private:
  AT_INLINE auto wrapping() const {
    if constexpr (std::is_integral_v<T>) {
      return native::Vector<std::make_unsigned_t<T>>(lanes);
    } else {
      return lanes;
    }
  }

  template <size_t Distance, size_t... I>
  AT_INLINE Vec swap_lanes(std::index_sequence<I...>) const {
    return __builtin_shufflevector(lanes, lanes, (I ^ Distance)...);
  }
};

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
