#pragma once

#include <utility>

#include <aten_mini/cpu/vec/native.h>

// Loads and stores of fewer bytes than a register holds, which touch nothing beyond them. They go
// by pieces: masked moves are slow on some CPUs, and a detour through the stack stalls all of them.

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

/// A register filled with copies of `words`.
template <int Bytes>
AT_INLINE Words<> repeat(Words<Bytes> words) {
  if constexpr (Bytes == kVectorBytes) {
    return words;
  } else {
    return repeat<2 * Bytes>(concatenate(words, words, std::make_index_sequence<Bytes / 4>()));
  }
}

template <int Bytes>
using Unsigned =
    std::conditional_t<Bytes == 4, uint32_t, std::conditional_t<Bytes == 2, uint16_t, uint8_t>>;

template <int Piece>
AT_INLINE Words<> load_two_pieces(const char* address, size_t count) {
  if constexpr (Piece > 1) {
    if (count < Piece) [[unlikely]]
      return load_two_pieces<Piece / 2>(address, count);
  }
  const char* last = address + count - Piece;
  if constexpr (Piece >= 16) {
    return repeat<2 * Piece>(concatenate(load<Words<Piece>>(address), load<Words<Piece>>(last),
                                         std::make_index_sequence<Piece / 4>()));
  } else if constexpr (Piece == 8) {
    return repeat<16>(Words<16>{load<uint64_t>(address), load<uint64_t>(last)});
  } else {
    uint64_t word =
        uint64_t{load<Unsigned<Piece>>(last)} << 8 * Piece | load<Unsigned<Piece>>(address);
    for (int bits = 16 * Piece; bits < 64; bits *= 2) word |= word << bits;
    return Words<>{} + word;
  }
}

template <int Piece>
AT_INLINE void store_two_pieces(char* address, Words<> words, size_t count) {
  if constexpr (Piece > 1) {
    if (count < Piece) return store_two_pieces<Piece / 2>(address, words, count);
  }
  char* last = address + count - Piece;
  if constexpr (Piece >= 16) {
    store(last, extract<Piece / 8>(words, std::make_index_sequence<Piece / 8>()));
    store(address, extract<0>(words, std::make_index_sequence<Piece / 8>()));
  } else if constexpr (Piece == 8) {
    store<uint64_t>(last, words[1]);
    store<uint64_t>(address, words[0]);
  } else {
    store(last, static_cast<Unsigned<Piece>>(words[0] >> 8 * Piece));
    store(address, static_cast<Unsigned<Piece>>(words[0]));
  }
}

// These are out of line because every loop has a tail, and static so that their callers know which
// registers survive them. `count` is at least 1, and less than a register's size.

/// The bytes in order, and then zeros.
[[gnu::noinline, maybe_unused]] static Words<> load_first_bytes(const void* address, size_t count) {
  return load_by_halves<kVectorBytes>(static_cast<const char*>(address), count);
}

/// The first and the last 2^k bytes, for the largest k that fits, repeated to fill the register. So
/// every lane holds a real element, and work that is the same for each needs no mask.
[[gnu::noinline, maybe_unused]] static Words<> load_ends(const void* address, size_t count) {
  return load_two_pieces<kVectorBytes / 2>(static_cast<const char*>(address), count);
}

/// Undoes `load_ends`, even if the elements have changed in size since.
[[gnu::noinline, maybe_unused]] static void store_ends(void* address, Words<> words, size_t count) {
  store_two_pieces<kVectorBytes / 2>(static_cast<char*>(address), words, count);
#ifdef AT_CPU_AVX
  // GCC does not clear the registers' upper halves after a call that takes a vector. If a loop
  // ended with them in use, every SSE instruction of the process would be slow on Intel's CPUs.
  __builtin_ia32_vzeroupper();
#endif
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE::native
