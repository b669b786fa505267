// The operators that take elements of each line by their rank. All sort the line first.

#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/scan/candidate.h>
#include <aten_mini/cuda/scan/reduce_lines.h>
#include <aten_mini/native/_quantiles.h>
#include <aten_mini/native/kthvalue.h>
#include <aten_mini/native/median.h>
#include <aten_mini/native/mode.h>
#include <aten_mini/native/nanmedian.h>
#include <aten_mini/ops/order/ranks.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;

struct SortedLines {
  explicit SortedLines(const Sorted& sorted)
      : keys(sorted.values), order(data_of<int64_t>(sorted.order)), length(sorted.order.size(-1)) {}

  AT_HOST_DEVICE int64_t key(int64_t line, int64_t rank) const {
    return keys[line * length + rank];
  }

  /// How many elements of a line are not NaN.
  AT_HOST_DEVICE int64_t numbers(int64_t line) const {
    return count_while(length, [&](int64_t rank) { return !keys.is_nan(key(line, rank)); });
  }

  AT_HOST_DEVICE void give(int64_t line, int64_t rank, char* value, char* index) const {
    keys.move_to(value, (line * length + rank) * keys.element_size());
    write(index, order[line * length + rank]);
  }

  Keys keys;
  const int64_t* order;
  int64_t length;
};

enum class Rank : uint8_t { Given, Median, MedianOfNumbers };

struct Pick {
  AT_HOST_DEVICE void operator()(int64_t line, const Thread& /*thread*/) const {
    int64_t offsets[2];
    results.indexer.locate(line, offsets);
    const int64_t rank = kind == Rank::Given ? given
                                             : median_rank(sorted.length, sorted.numbers(line),
                                                           kind == Rank::MedianOfNumbers);
    sorted.give(line, rank, values + offsets[0], indices + offsets[1]);
  }

  SortedLines sorted;
  Lines<2> results;
  char* values;
  char* indices;
  Rank kind;
  int64_t given;
};

void pick(const TensorBase& self, int64_t dim, Rank kind, int64_t given, const TensorBase& values,
          const TensorBase& indices) {
  const Sorted sorted = sorted_rows(as_rows(self, one_dim(self, dim)));
  launch_each(Pick{SortedLines(sorted), Lines<2>({&values, &indices}, -1), values.raw_data(),
                   indices.raw_data(), kind, given},
              values.numel(), values.device());
}

/// The last element of a run of equals scores the run's length.
struct LongestRun : BestCandidate<false> {
  AT_HOST_DEVICE Candidate read(const Spot<3>& spot, const Thread& /*thread*/) const {
    const int64_t key = sorted.key(spot.line, spot.k);
    if (spot.k + 1 < sorted.length && sorted.key(spot.line, spot.k + 1) == key) return none();
    const int64_t first =
        count_while(spot.k, [&](int64_t rank) { return sorted.key(spot.line, rank) < key; });
    return {spot.k + 1 - first, spot.k};
  }
  AT_HOST_DEVICE void write(const Spot<3>& spot, Candidate best) const {
    sorted.give(spot.line, best.index, values + spot.starts[1], indices + spot.starts[2]);
  }

  SortedLines sorted;
  char* values;
  char* indices;
};

template <class T>
struct Quantile {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    const int64_t line = i / results.length;
    const int64_t which = i - line * results.length;
    int64_t start[1];
    results.indexer.locate(line, start);
    const T q = shares[which];
    if (!(q >= 0 && q <= 1)) return thread.report(kBadValue);
    const T* row = values + line * sorted.length;
    const int64_t numbers = sorted.numbers(line);
    const bool is_nan = numbers == 0 || (numbers < sorted.length && !skips_nan);
    write(out + start[0] + which * results.steps[0],
          is_nan ? row[numbers]
                 : quantile_of(numbers, q, interpolation, [=](int64_t rank) { return row[rank]; }));
  }

  SortedLines sorted;
  const T* values;
  const T* shares;
  Lines<1> results;
  char* out;
  Interpolation interpolation;
  bool skips_nan;
};

}  // namespace

void kthvalue_cuda::impl(const TensorBase& self, int64_t k, int64_t dim, bool /*keepdim*/,
                         const TensorBase& values, const TensorBase& indices) const {
  pick(self, dim, Rank::Given, k - 1, values, indices);
}

void median_cuda::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/,
                       const TensorBase& values, const TensorBase& indices) const {
  pick(self, dim, Rank::Median, 0, values, indices);
}

void nanmedian_cuda::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/,
                          const TensorBase& values, const TensorBase& indices) const {
  pick(self, dim, Rank::MedianOfNumbers, 0, values, indices);
}

void mode_cuda::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/,
                     const TensorBase& values, const TensorBase& indices) const {
  const uint64_t dims = one_dim(self, dim);
  const Sorted sorted = sorted_rows(as_rows(self, dims));
  const TensorBase results[] = {per_row(values, self, dims), per_row(indices, self, dims)};
  reduce_lines(LongestRun{{}, SortedLines(sorted), values.raw_data(), indices.raw_data()},
               Lines<3>({&sorted.values, &results[0], &results[1]}, sorted.values.dim() - 1),
               self.device());
}

void quantiles_cuda::impl(const TensorBase& self, const TensorBase& q, int64_t dim,
                          std::string_view interpolation, bool skips_nan,
                          const TensorBase& out) const {
  const Sorted sorted = sorted_rows(as_rows(self, one_dim(self, dim)));
  const TensorBase shares = contiguous_on(out.device(), q, q.dtype());
  const auto run = [&]<class T>(const T* values) {
    launch_each(Quantile<T>{SortedLines(sorted), values, data_of<T>(shares),
                            Lines<1>({&out}, wrap_dim(dim, self.dim())), out.raw_data(),
                            interpolation_named(interpolation), skips_nan},
                out.numel(), out.device());
  };
  self.dtype() == kFloat ? run(data_of<float>(sorted.values)) : run(data_of<double>(sorted.values));
}

}  // namespace at::inline mini::native
