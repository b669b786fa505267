#pragma once

#include <aten_mini/core/tensor_base.h>

// Every dtype sorts as an unsigned key. The index breaks ties, which makes any sort stable.

namespace at::inline mini::detail {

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

  static int64_t index_of(Entry entry) { return static_cast<int64_t>(static_cast<Key>(entry)); }

  /// The dtype that has the bits of a Key, and holds the elements of `tensor`.
  static ScalarType wide_dtype(const TensorBase& tensor) {
    return tensor.is_floating_point() ? dtype_of<Real> : dtype_of<std::make_signed_t<Key>>;
  }

  /// From elements of the wide dtype. A `reversal` of all ones makes the order descend.
  static void make_entries(Entry* entries, const Key* bits, int64_t count, bool is_real,
                           Key reversal = 0);

  /// Sorts at least the `kept` least of `count` entries, after which there is as much room again.
  static const Entry* sort(Entry* entries, int64_t count, int64_t kept);

  /// Moves the entry of that rank to its sorted place, with the lesser ones before it.
  static void select(Entry* entries, int64_t count, int64_t rank);
};

extern template struct Sorter<uint32_t>;
extern template struct Sorter<uint64_t>;

/// Calls `visitor<Key>()` with the narrowest key that serves `count` elements of `tensor`.
template <class F>
void visit_key(const TensorBase& tensor, int64_t count, F visitor) {
  const bool is_narrow = tensor.element_size() <= 4 && count < UINT32_MAX;
  is_narrow ? visitor.template operator()<uint32_t>() : visitor.template operator()<uint64_t>();
}

}  // namespace at::inline mini::detail
