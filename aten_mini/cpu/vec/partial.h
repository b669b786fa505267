#pragma once

#include <utility>

#include <aten_mini/cpu/vec/native.h>

// Loads and stores of the first bytes of a register, which touch nothing beyond them. They go by
// halves: masked moves are slow on some CPUs, and a detour through the stack stalls all of them.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::native {

template <int Bytes = kVectorBytes>
using Words = Vector<uint64_t, Bytes / 8>;

template <class V, size_t... I>
AT_INLINE auto concatenate(V low, V high, std::index_sequence<I...>) {
  return __builtin_shufflevector(low, high, I...);
}

template <size_t First, class V, size_t... I>
AT_INLINE auto extract(V vector, std::index_sequence<I...>) {
  return __builtin_shufflevector(vector, vector, (First + I)...);
}

AT_INLINE uint64_t load_short_word(const char* address, size_t count) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  uint64_t word = 0;
  if (count & 1) word = load<uint8_t>(address + (count & 6));
  if (count & 2) word = word << 16 | load<uint16_t>(address + (count & 4));
  if (count & 4) word = word << 32 | load<uint32_t>(address);
  return word;
}

AT_INLINE void store_short_word(char* address, uint64_t word, size_t count) {
  if (count & 4) {
    store(address, static_cast<uint32_t>(word));
    word >>= 32;
  }
  if (count & 2) {
    store(address + (count & 4), static_cast<uint16_t>(word));
    word >>= 16;
  }
  if (count & 1) store(address + (count & 6), static_cast<uint8_t>(word));
}

template <int Bytes>
AT_INLINE Words<Bytes> load_by_halves(const char* address, size_t count) {
  constexpr int kHalf = Bytes / 2;
  if (count == 0) return Words<Bytes>{};
  const size_t skipped = count & kHalf;
  if constexpr (Bytes == 16) {
    const uint64_t rest = load_short_word(address + skipped, count);
    return skipped != 0 ? Words<16>{load<uint64_t>(address), rest} : Words<16>{rest, 0};
  } else {
    constexpr std::make_index_sequence<Bytes / 8> kAll;
    const Words<kHalf> rest = load_by_halves<kHalf>(address + skipped, count - skipped);
    if (skipped == 0) return concatenate(rest, Words<kHalf>{}, kAll);
    return concatenate(load<Words<kHalf>>(address), rest, kAll);
  }
}

template <int Bytes>
AT_INLINE void store_by_halves(char* address, Words<Bytes> words, size_t count) {
  constexpr int kHalf = Bytes / 2;
  if (count == 0) return;
  const size_t skipped = count & kHalf;
  if constexpr (Bytes == 16) {
    if (skipped != 0) store<uint64_t>(address, words[0]);
    store_short_word(address + skipped, skipped != 0 ? words[1] : words[0], count);
  } else {
    constexpr std::make_index_sequence<kHalf / 8> kSome;
    Words<kHalf> rest = extract<0>(words, kSome);
    if (skipped != 0) {
      store(address, rest);
      rest = extract<kHalf / 8>(words, kSome);
    }
    store_by_halves<kHalf>(address + skipped, rest, count - skipped);
  }
}

// Out of line, since every loop has a tail. `count` is less than a register's size.

/// The other bytes are zero.
[[gnu::noinline]] inline Words<> load_first_bytes(const void* address, size_t count) {
  return load_by_halves<kVectorBytes>(static_cast<const char*>(address), count);
}

[[gnu::noinline]] inline void store_first_bytes(void* address, Words<> words, size_t count) {
  store_by_halves<kVectorBytes>(static_cast<char*>(address), words, count);
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::native
