#include <algorithm>
#include <cstring>
#include <limits>

#include <aten_mini/cpu/attention/visibility.h>

namespace at::inline mini::detail {
namespace {

template <class T, class Sees>
void add_seen(uint8_t* __restrict seen, const T* __restrict row, int64_t count, Sees sees) {
  // A loop of fixed length becomes vector code.
  constexpr int64_t kAtOnce = 32;
  for (; count >= kAtOnce; count -= kAtOnce, seen += kAtOnce, row += kAtOnce) {
    for (int64_t j = 0; j < kAtOnce; ++j) seen[j] |= static_cast<uint8_t>(sees(row[j]));
  }
  for (int64_t j = 0; j < count; ++j) seen[j] |= static_cast<uint8_t>(sees(row[j]));
}

/// The last query goes first, as it sees the most under a causal mask. The others are read only
/// from the first key that it does not see.
template <class T, class Sees>
void mark(const Tile& mask, int64_t queries, int64_t keys, uint8_t* seen, Sees sees) {
  const auto row = [&](int64_t query) { return reinterpret_cast<const T*>(mask.at(0, query)); };
  std::memset(seen, 0, keys);
  add_seen(seen, row(queries - 1), keys, sees);
  auto* unseen = static_cast<uint8_t*>(std::memchr(seen, 0, keys));
  for (int64_t i = 0; unseen != nullptr && i < queries - 1; ++i) {
    add_seen(unseen, row(i) + (unseen - seen), seen + keys - unseen, sees);
  }
}

template <class T, class Sees>
bool each_sees_one(const Tile& mask, int64_t queries, int64_t keys, Sees sees) {
  for (int64_t i = 0; i < queries; ++i) {
    const auto* row = reinterpret_cast<const T*>(mask.at(0, i));
    if (std::none_of(row, row + keys, sees)) return false;
  }
  return true;
}

template <class T>
void mark_by_sums(const Tile& mask, int64_t queries, int64_t keys, uint8_t* seen) {
  constexpr T kLowest = std::numeric_limits<T>::lowest();
  const T limit = each_sees_one<T>(mask, queries, keys, [](T term) { return term > kLowest / 4; })
                      ? kLowest / 2
                      : -std::numeric_limits<T>::infinity();
  mark<T>(mask, queries, keys, seen, [limit](T term) { return !(term <= limit); });
}

}  // namespace

void find_seen_keys(const KeyMask& mask, int64_t queries, int64_t keys, uint8_t* seen) {
  const Tile& entries = mask.entries.tile;
  if (entries.row_stride == 0) queries = 1;
  if (mask.entries.is_dense(kFloat, keys)) return mark_by_sums<float>(entries, queries, keys, seen);
  if (mask.entries.is_dense(kDouble, keys))
    return mark_by_sums<double>(entries, queries, keys, seen);
  const auto sees = [flip = static_cast<uint8_t>(mask.masking == Masking::Hides)](uint8_t entry) {
    return static_cast<uint8_t>(static_cast<uint8_t>(entry != 0) ^ flip);
  };
  if (mask.entries.is_dense(kBool, keys) &&
      (mask.fill == -std::numeric_limits<double>::infinity() ||
       (mask.fill <= std::numeric_limits<float>::lowest() / 2 &&
        each_sees_one<uint8_t>(entries, queries, keys, sees)))) {
    return mark<uint8_t>(entries, queries, keys, seen, sees);
  }
  std::memset(seen, 1, keys);
}

Range next_seen_keys(const uint8_t* seen, Range keys, int64_t most) {
  if (seen == nullptr || keys.size() <= 0)
    return {keys.begin, std::min(keys.begin + most, keys.end)};
  const auto* first = static_cast<const uint8_t*>(std::memchr(seen + keys.begin, 1, keys.size()));
  if (first == nullptr) return {keys.end, keys.end};
  const auto* last =
      static_cast<const uint8_t*>(memrchr(first, 1, std::min(most, keys.end - (first - seen))));
  return {first - seen, last + 1 - seen};
}

}  // namespace at::inline mini::detail
