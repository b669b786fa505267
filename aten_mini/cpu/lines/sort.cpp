// Every dtype sorts as an unsigned key. The index breaks ties, which makes any sort stable.

#include <algorithm>

#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/sort.h>
#include <aten_mini/native/topk.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Key is uint32 or uint64. The key is the upper half of an entry, and the index the lower.
template <class Key>
struct Sorter {
  static constexpr int kBits = 8 * sizeof(Key);
  static constexpr Key kSignBit = Key{1} << (kBits - 1);
  using Entry = std::conditional_t<kBits == 32, uint64_t, __uint128_t>;
  using Real = std::conditional_t<kBits == 32, float, double>;

  /// NaN comes last, and the zeros are equal.
  static Key key_of_real(Key bits) {
    const Key magnitude = bits & ~kSignBit;
    const Key negative = 0 - (bits >> (kBits - 1));
    const Key key = kSignBit + ((magnitude ^ negative) - negative);
    return magnitude > __builtin_bit_cast(Key, static_cast<Real>(__builtin_huge_val())) ? ~Key{0}
                                                                                        : key;
  }

  static Key key_of(Entry entry) { return static_cast<Key>(entry >> kBits); }

  /// Sorts byte by byte from the lowest, and skips the bytes in which all keys agree once the least
  /// is taken from them. Returns whichever array holds the result.
  static Entry* radix_sort(Entry* entries, Entry* spare, int64_t count) {
    Key least = ~Key{0};
    for (int64_t i = 0; i < count; ++i) least = std::min(least, key_of(entries[i]));
    Key differing = 0;
    for (int64_t i = 0; i < count; ++i) differing |= key_of(entries[i]) - least;
    for (int shift = 0; shift < kBits; shift += 8) {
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
  static Entry* rank_sort(const Entry* entries, Entry* sorted, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      int64_t place = 0;
#pragma GCC unroll 4
      for (int64_t j = 0; j < count; ++j) place += entries[j] < entries[i] ? 1 : 0;
      sorted[place] = entries[i];
    }
    return sorted;
  }

  /// Sorts at least the `kept` least of `count` entries, after which there is as much room again.
  static const Entry* sort(Entry* entries, int64_t count, int64_t kept) {
    constexpr int64_t kLeastForRadix = 64;
    if (kept < count / 32) {
      std::partial_sort(entries, entries + kept, entries + count);
      return entries;
    }
    return (count < kLeastForRadix ? rank_sort(entries, entries + count, count)
                                   : radix_sort(entries, entries + count, count));
  }

  static void run(const TensorBase& self, uint64_t dims, bool descending, const TensorBase& values,
                  const TensorBase& indices) {
    const int64_t count = reduced_count(self, dims);
    const int64_t kept = reduced_count(values, dims);
    const bool is_real = self.is_floating_point();
    const ScalarType wide = is_real ? dtype_of<Real> : dtype_of<std::make_signed_t<Key>>;
    const Key reversal = descending ? ~Key{0} : 0;
    const auto sort_line = [=](const Lines& lines) {
      const Key* bits = lines.get<Key>(0);
      const Scratch<Entry> room(2 * count);
      Entry* entries = room.data();
      for (int64_t i = 0; i < count; ++i) {
        const Key key = (is_real ? key_of_real(bits[i]) : bits[i] ^ kSignBit) ^ reversal;
        entries[i] = Entry{key} << kBits | static_cast<Key>(i);
      }
      const Entry* sorted = sort(entries, count, kept);
      for (int64_t i = 0; i < kept; ++i) {
        const auto index = static_cast<Key>(sorted[i]);
        lines.get<Key>(1)[i] = bits[index];
        lines.get<int64_t>(2)[i] = static_cast<int64_t>(index);
      }
    };
    for_each_line(dims, {reading(self, wide), writing(values, wide), writing(indices, kLong)},
                  sort_line);
  }
};

/// Writes the first elements of each sorted line, as many as the outputs have room for.
void write_sorted(const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
                  const TensorBase& indices) {
  const uint64_t dims = one_dim(self, dim);
  const bool is_narrow = self.element_size() <= 4 && reduced_count(self, dims) < UINT32_MAX;
  (is_narrow ? Sorter<uint32_t>::run : Sorter<uint64_t>::run)(self, dims, descending, values,
                                                              indices);
}

}  // namespace

void sort_cpu::impl(const TensorBase& self, std::optional<bool> /*stable*/, int64_t dim,
                    bool descending, const TensorBase& values, const TensorBase& indices) const {
  write_sorted(self, dim, descending, values, indices);
}

void topk_cpu::impl(const TensorBase& self, int64_t /*k*/, int64_t dim, bool largest,
                    bool /*sorted*/, const TensorBase& values, const TensorBase& indices) const {
  write_sorted(self, dim, largest, values, indices);
}

}  // namespace at::inline mini::native
