// The operators that take elements of each line by their rank.

#include <algorithm>

#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/order/sorter.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/_quantiles.h>
#include <aten_mini/native/kthvalue.h>
#include <aten_mini/native/median.h>
#include <aten_mini/native/mode.h>
#include <aten_mini/native/nanmedian.h>
#include <aten_mini/native/sort.h>
#include <aten_mini/native/topk.h>
#include <aten_mini/ops/order/ranks.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Writes the elements whose entries `choose(entries)` points to, as many as the outputs have
/// room for. It may reorder the entries, and use as much room again.
template <class Key>
void write_chosen(
    const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
    const TensorBase& indices,
    FunctionRef<const typename Sorter<Key>::Entry*(typename Sorter<Key>::Entry*)> choose) {
  const uint64_t dims = one_dim(self, dim);
  const int64_t count = reduced_count(self, dims);
  const int64_t kept = values.dim() == self.dim() ? reduced_count(values, dims) : 1;
  const ScalarType wide = Sorter<Key>::wide_dtype(self);
  const auto write_line = [&, kept](const Lines& lines) {
    const Key* bits = lines.get<Key>(0);
    const Scratch<typename Sorter<Key>::Entry> room(2 * count);
    Sorter<Key>::make_entries(room.data(), bits, count, self.is_floating_point(),
                              descending ? ~Key{0} : 0);
    const auto* chosen = choose(room.data());
    for (int64_t i = 0; i < kept; ++i) {
      const int64_t index = Sorter<Key>::index_of(chosen[i]);
      lines.get<Key>(1)[i] = bits[index];
      lines.get<int64_t>(2)[i] = index;
    }
  };
  for_each_line(dims, {reading(self, wide), writing(values, wide), writing(indices, kLong)},
                write_line);
}

/// The same for a `choose<Sorter>(entries, count)` that serves either key.
template <class F>
void write_ranked(const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
                  const TensorBase& indices, F choose) {
  const int64_t count = reduced_count(self, one_dim(self, dim));
  visit_key(self, count, [&]<class Key>() {
    write_chosen<Key>(self, dim, descending, values, indices, [&](auto* entries) {
      return choose.template operator()<Sorter<Key>>(entries, count);
    });
  });
}

void write_sorted(const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
                  const TensorBase& indices) {
  const int64_t kept = reduced_count(values, one_dim(self, dim));
  write_ranked(self, dim, descending, values, indices, [=]<class S>(auto* entries, int64_t count) {
    return S::sort(entries, count, kept);
  });
}

template <class S>
int64_t count_numbers(const typename S::Entry* entries, int64_t count) {
  return std::count_if(entries, entries + count, [](auto entry) { return ~S::key_of(entry) != 0; });
}

void write_medians(const TensorBase& self, int64_t dim, bool skips_nan, const TensorBase& values,
                   const TensorBase& indices) {
  write_ranked(self, dim, false, values, indices, [&]<class S>(auto* entries, int64_t count) {
    const int64_t numbers = self.is_floating_point() ? count_numbers<S>(entries, count) : count;
    const int64_t rank = median_rank(count, numbers, skips_nan);
    S::select(entries, count, rank);
    return entries + rank;
  });
}

template <class Key>
void write_quantiles(const TensorBase& self, const TensorBase& q, uint64_t dims,
                     Interpolation interpolation, bool skips_nan, const TensorBase& out) {
  using S = Sorter<Key>;
  using T = typename S::Real;
  constexpr int64_t kMostSelections = 2;
  const TensorBase dense = dense_as(q, dtype_of<T>);
  const Scratch<T> shares(q.numel());
  for (int64_t i = 0; i < q.numel(); ++i) check_share(shares[i] = elements_of<T>(dense)[i]);
  const int64_t count = reduced_count(self, dims);
  for_each_line(
      dims, {reading(self, dtype_of<T>), writing(out, dtype_of<T>)}, [&](const Lines& lines) {
        const Scratch<typename S::Entry> room(2 * count);
        S::make_entries(room.data(), lines.get<Key>(0), count, true);
        const int64_t numbers = count_numbers<S>(room.data(), count);
        if (numbers == 0 || (numbers < count && !skips_nan)) {
          std::fill_n(lines.get<T>(1), q.numel(), static_cast<T>(__builtin_nan("")));
          return;
        }
        const bool sorts = q.numel() > kMostSelections;
        const auto* ordered = sorts ? S::sort(room.data(), count, count) : room.data();
        int64_t settled = -1;
        const auto at_rank = [&](int64_t rank) {
          const int64_t first = rank > settled ? settled + 1 : 0;
          if (!sorts) S::select(room.data() + first, count - first, rank - first);
          settled = rank;
          return lines.get<T>(0)[S::index_of(ordered[rank])];
        };
        for (int64_t i = 0; i < q.numel(); ++i)
          lines.get<T>(1)[i] =
              quantile_of(numbers, shares[i], interpolation, FunctionRef<T(int64_t)>(at_rank));
      });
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

void kthvalue_cpu::impl(const TensorBase& self, int64_t k, int64_t dim, bool /*keepdim*/,
                        const TensorBase& values, const TensorBase& indices) const {
  write_ranked(self, dim, false, values, indices, [=]<class S>(auto* entries, int64_t count) {
    S::select(entries, count, k - 1);
    return entries + k - 1;
  });
}

void median_cpu::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/,
                      const TensorBase& values, const TensorBase& indices) const {
  write_medians(self, dim, false, values, indices);
}

void nanmedian_cpu::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/,
                         const TensorBase& values, const TensorBase& indices) const {
  write_medians(self, dim, true, values, indices);
}

/// The last of the smallest of the most frequent elements.
void mode_cpu::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/, const TensorBase& values,
                    const TensorBase& indices) const {
  write_ranked(self, dim, false, values, indices, []<class S>(auto* entries, int64_t count) {
    const auto* sorted = S::sort(entries, count, count);
    int64_t best = 0;
    for (int64_t i = 1, run = 1, longest = 1; i < count; ++i) {
      run = S::key_of(sorted[i]) == S::key_of(sorted[i - 1]) ? run + 1 : 1;
      best = run > longest ? i : best;
      longest = std::max(longest, run);
    }
    return sorted + best;
  });
}

void quantiles_cpu::impl(const TensorBase& self, const TensorBase& q, int64_t dim,
                         std::string_view interpolation, bool skips_nan,
                         const TensorBase& out) const {
  const uint64_t dims = one_dim(self, dim);
  visit_key(self, reduced_count(self, dims), [&]<class Key>() {
    write_quantiles<Key>(self, q, dims, interpolation_named(interpolation), skips_nan, out);
  });
}

}  // namespace at::inline mini::native
