#include <algorithm>

#include <aten_mini/cpu/order/sorter.h>

namespace at::inline mini::detail {
namespace {

/// Sorts byte by byte from the lowest, and skips the bytes in which all keys agree once the least
/// is taken from them. Returns whichever array holds the result.
template <class Key, class Entry>
Entry* radix_sort(Entry* entries, Entry* spare, int64_t count) {
  const auto key_of = [](Entry entry) { return Sorter<Key>::key_of(entry); };
  Key least = ~Key{0};
  for (int64_t i = 0; i < count; ++i) least = std::min(least, key_of(entries[i]));
  Key differing = 0;
  for (int64_t i = 0; i < count; ++i) differing |= key_of(entries[i]) - least;
  for (int shift = 0; shift < Sorter<Key>::kBits; shift += 8) {
    if ((differing >> shift & 0xffU) == 0) continue;
    const auto digit = [=](Entry entry) { return (key_of(entry) - least) >> shift & 0xffU; };
    Key places[256] = {};
    for (int64_t i = 0; i < count; ++i) ++places[digit(entries[i])];
    Key next = 0;
    for (Key& place : places) next += std::exchange(place, next);
    for (int64_t i = 0; i < count; ++i) spare[places[digit(entries[i])]++] = entries[i];
    std::swap(entries, spare);
  }
  return entries;
}

/// An entry's place is the number of those below it. No branch depends on the values.
template <class Entry>
Entry* rank_sort(const Entry* entries, Entry* sorted, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    int64_t place = 0;
#pragma GCC unroll 4
    for (int64_t j = 0; j < count; ++j) place += entries[j] < entries[i] ? 1 : 0;
    sorted[place] = entries[i];
  }
  return sorted;
}

}  // namespace

template <class Key>
void Sorter<Key>::make_entries(Entry* entries, const Key* bits, int64_t count, bool is_real,
                               Key reversal) {
  for (int64_t i = 0; i < count; ++i) {
    const Key key = (is_real ? key_of_real(bits[i]) : bits[i] ^ kSignBit) ^ reversal;
    entries[i] = Entry{key} << kBits | static_cast<Key>(i);
  }
}

template <class Key>
auto Sorter<Key>::sort(Entry* entries, int64_t count, int64_t kept) -> const Entry* {
  constexpr int64_t kLeastForRadix = 64;
  if (kept < count / 32) {
    std::partial_sort(entries, entries + kept, entries + count);
    return entries;
  }
  return count < kLeastForRadix ? rank_sort(entries, entries + count, count)
                                : radix_sort<Key>(entries, entries + count, count);
}

/// Hoare's selection, with a partition that has no branch. The pivots come from a scrambled
/// counter, so that no order of the input is slow in practice.
template <class Key>
void Sorter<Key>::select(Entry* entries, int64_t count, int64_t rank) {
  uint64_t state = 1;
  for (int64_t low = 0, last = count - 1; low < last;) {
    const auto sample = [&] {
      state = state * 6364136223846793005U + 1442695040888963407U;
      return entries + low + static_cast<int64_t>(__uint128_t{state} * (last - low + 1) >> 64);
    };
    Entry* a = sample();
    Entry* b = sample();
    Entry* c = sample();
    if (*b < *a) std::swap(a, b);
    std::swap(*(*c < *a ? a : *b < *c ? b : c), entries[last]);
    const Entry pivot = entries[last];
    int64_t middle = low;
    for (int64_t i = low; i < last; ++i) {
      const Entry entry = entries[i];
      entries[i] = entries[middle];
      entries[middle] = entry;
      middle += entry < pivot ? 1 : 0;
    }
    std::swap(entries[middle], entries[last]);
    if (middle <= rank) low = middle + 1;
    if (middle >= rank) last = middle - 1;
  }
}

template struct Sorter<uint32_t>;
template struct Sorter<uint64_t>;

}  // namespace at::inline mini::detail
