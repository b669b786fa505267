#include <algorithm>

#include <aten_mini/cpu/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/sort.h>
#include <aten_mini/native/topk.h>
#include <aten_mini/ops/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Every dtype sorts as an unsigned key. The index breaks ties, which makes any sort stable.
struct Entry {
  friend bool operator<(Entry a, Entry b) {
    return a.key != b.key ? a.key < b.key : a.index < b.index;
  }

  uint64_t key;
  int64_t index;
};

constexpr uint64_t kSignBit = uint64_t{1} << 63;

/// NaN comes last, and the zeros are equal.
uint64_t key_of_real(uint64_t bits) {
  const uint64_t magnitude = bits & ~kSignBit;
  if (magnitude > __builtin_bit_cast(uint64_t, __builtin_huge_val())) return ~uint64_t{0};
  return bits == magnitude ? kSignBit + magnitude : kSignBit - magnitude;
}

/// Sorts byte by byte from the lowest, and skips the bytes in which all keys agree: most of them,
/// for all but float64. Returns whichever array holds the result.
Entry* radix_sort(Entry* entries, Entry* spare, int64_t count) {
  uint64_t differing = 0;
  for (int64_t i = 0; i < count; ++i) differing |= entries[i].key ^ entries[0].key;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((differing >> shift & 0xffU) == 0) continue;
    int64_t places[256] = {};
    for (int64_t i = 0; i < count; ++i) ++places[entries[i].key >> shift & 0xffU];
    int64_t next = 0;
    for (int64_t& place : places) next += std::exchange(place, next);
    for (int64_t i = 0; i < count; ++i)
      spare[places[entries[i].key >> shift & 0xffU]++] = entries[i];
    std::swap(entries, spare);
  }
  return entries;
}

/// Writes the first elements of each sorted line, as many as the outputs have room for.
void write_sorted(const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
                  const TensorBase& indices) {
  constexpr int64_t kLeastForRadix = 128;
  const uint64_t dims = one_dim(self, dim);
  const int64_t count = reduced_count(self, dims);
  const int64_t kept = reduced_count(values, dims);
  const bool is_real = self.is_floating_point();
  const ScalarType wide = is_real ? kDouble : kLong;
  const uint64_t reversal = descending ? ~uint64_t{0} : 0;
  const auto sort_line = [&](const Lines& lines) {
    const uint64_t* bits = lines.get<uint64_t>(0);
    const Scratch<Entry> room(2 * count);
    Entry* entries = room.data();
    for (int64_t i = 0; i < count; ++i) {
      entries[i] = {(is_real ? key_of_real(bits[i]) : bits[i] ^ kSignBit) ^ reversal, i};
    }
    if (kept < count / 16) {
      std::partial_sort(entries, entries + kept, entries + count);
    } else if (count < kLeastForRadix) {
      std::sort(entries, entries + count);
    } else {
      entries = radix_sort(entries, entries + count, count);
    }
    for (int64_t i = 0; i < kept; ++i) {
      lines.get<uint64_t>(1)[i] = bits[entries[i].index];
      lines.get<int64_t>(2)[i] = entries[i].index;
    }
  };
  for_each_line(dims, {reading(self, wide), writing(values, wide), writing(indices, kLong)},
                sort_line);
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
