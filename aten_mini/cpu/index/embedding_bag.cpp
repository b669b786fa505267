#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/index/places.h>
#include <aten_mini/cpu/product/vector_loops.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_embedding_bag.h>
#include <aten_mini/native/_embedding_bag_forward_only.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// One call, with its integers as dense int64.
struct Bags {
  const TensorBase& weight;
  const int64_t* indices;
  /// Where each bag starts, and where the last one ends.
  const int64_t* bounds;
  int64_t mode;
  int64_t padding_idx;
  int64_t* sizes;
  /// The row that each largest element came from.
  int64_t* winners;
};

template <class T>
void keep_larger(T* __restrict largest, int64_t* __restrict winners, const T* row, int64_t index,
                 int64_t width) {
  for (int64_t k = 0; k < width; ++k) {
    const bool wins = row[k] > largest[k];
    winners[k] += (index - winners[k]) & -static_cast<int64_t>(wins);
    largest[k] = wins ? row[k] : largest[k];
  }
}

/// Adds up a bag's rows, and returns how many it has.
template <class T>
int64_t add_bag(const Bags& bags, int64_t bag, const T* factors, T* total) {
  constexpr int64_t kMostRows = 64;
  const TensorBase& weight = bags.weight;
  const Spacing spacing = {weight.stride(0) * weight.element_size(), weight.size(0), 0};
  const VectorLoops& loops = vector_loops(weight.dtype());
  const char* const data = weight.raw_data();
  int64_t count = 0;
  for (int64_t i = bags.bounds[bag], end = bags.bounds[bag + 1]; i < end;) {
    const char* rows[kMostRows];
    T scales[kMostRows];
    int64_t found = 0;
    for (; i < end && found < kMostRows; ++i) {
      const int64_t index = bags.indices[i];
      rows[found] = data + spacing.distance(index);
      scales[found] = factors != nullptr ? factors[i] : 1;
      found += index != bags.padding_idx ? 1 : 0;
    }
    loops.add_rows(total, rows, scales, found, weight.size(1), weight.stride(1));
    count += found;
  }
  return count;
}

/// The same for the largest elements of the rows. `staged` has room for one row.
template <class T>
int64_t compare_bag(const Bags& bags, int64_t bag, T* staged, T* largest) {
  const TensorBase& weight = bags.weight;
  const int64_t width = weight.size(1);
  const int64_t size = weight.element_size();
  const Spacing spacing = {weight.stride(0) * size, weight.size(0), 0};
  const Conversion widen(weight.dtype(), dtype_of<T>, dtype_of<T>);
  const bool is_staged = !widen.keeps_bits() || weight.stride(1) != 1;
  int64_t* winners = bags.winners + bag * width;
  int64_t count = 0;
  for (int64_t i = bags.bounds[bag]; i < bags.bounds[bag + 1]; ++i) {
    const int64_t index = bags.indices[i];
    char* source = weight.raw_data() + spacing.distance(index);
    if (index == bags.padding_idx) continue;
    if (is_staged && width > 0)
      widen(Tile::packed(staged, width, sizeof(T)), {source, weight.stride(1) * size, 0},
            {width, 1});
    const T* row = is_staged ? staged : reinterpret_cast<const T*>(source);
    if (count++ == 0) {
      std::copy_n(row, width, largest);
      std::fill_n(winners, width, index);
    } else {
      keep_larger(largest, winners, row, index, width);
    }
  }
  return count;
}

template <class T>
void fill_bags(const Bags& bags, const T* factors, int64_t begin, int64_t end, T* out) {
  const int64_t width = bags.weight.size(1);
  const Scratch<T> staged(width);
  for (int64_t bag = begin; bag < end; ++bag) {
    T* total = out + bag * width;
    std::fill_n(total, width, 0);
    const int64_t count = bags.mode == kBagMax ? compare_bag(bags, bag, staged.data(), total)
                                               : add_bag(bags, bag, factors, total);
    if (bags.mode != kBagSum) bags.sizes[bag] = count;
    if (bags.mode != kBagMean) continue;
    bags.winners[bag] = count;  // as in PyTorch
    for (int64_t k = 0; k < width && count > 0; ++k) total[k] /= static_cast<T>(count);
  }
}

/// The results are the bags, the bag of each index, the bags' sizes, and the winners.
void write_bags(const TensorBase& weight, const TensorBase& indices, const TensorBase& offsets,
                int64_t mode, const TensorBase& factors, int64_t padding_idx,
                const TensorBase* const (&results)[4]) {
  const TensorBase& out = *results[0];
  const int64_t count = out.size(0);
  const TensorBase dense = dense_as(indices, kLong);
  const TensorBase starts = dense_as(offsets, kLong);
  const Scratch<int64_t> bounds(count + 1);
  for (int64_t i = 0; i <= count; ++i) {
    bounds[i] = i < starts.numel() ? elements_of<int64_t>(starts)[i] : dense.numel();
    check(i == 0 ? bounds[i] == 0 || count == 0
                 : bounds[i] >= bounds[i - 1] && bounds[i] <= dense.numel(),
          "an offset of ", bounds[i], " is out of range: they must rise from 0 to at most ",
          dense.numel());
  }
  const TensorBase integers[] = {scratch_unless(*results[1], kLong),
                                 scratch_unless(*results[2], kLong),
                                 scratch_unless(*results[3], kLong)};
  for (const TensorBase& tensor : integers)
    std::fill_n(elements_of<int64_t>(tensor), tensor.numel(), 0);
  int64_t* owners = elements_of<int64_t>(integers[0]);
  for (int64_t bag = 0; bag < count && integers[0].numel() > 0; ++bag)
    std::fill(owners + bounds[bag], owners + (bag + 1 < count ? bounds[bag + 1] : dense.numel()),
              bag);
  const Bags bags = {weight,
                     elements_of<int64_t>(dense),
                     bounds.data(),
                     mode,
                     padding_idx,
                     elements_of<int64_t>(integers[1]),
                     elements_of<int64_t>(integers[2])};
  visit_real(weight.dtype(), [&]<class T>() {
    const TensorBase wide = dense_as(factors, dtype_of<T>);
    const TensorBase totals = scratch_unless(out, dtype_of<T>);
    const int64_t work =
        divide_up(dense.numel(), std::max<int64_t>(count, 1)) * (weight.size(1) + 1);
    parallel_for(0, count, divide_up(kGrainElements, work), [&](int64_t begin, int64_t end) {
      fill_bags(bags, elements_of<T>(wide), begin, end, elements_of<T>(totals));
    });
    copy_unless_same(out, totals);
  });
  for (size_t i = 0; i < 3; ++i) copy_unless_same(*results[i + 1], integers[i]);
}

}  // namespace

void embedding_bag_cpu::impl(const TensorBase& weight, const TensorBase& indices,
                             const TensorBase& offsets, bool /*scale_grad_by_freq*/, int64_t mode,
                             bool /*sparse*/, const TensorBase& per_sample_weights,
                             bool /*include_last_offset*/, int64_t padding_idx,
                             const TensorBase& out0, const TensorBase& out1, const TensorBase& out2,
                             const TensorBase& out3) const {
  write_bags(weight, indices, offsets, mode, per_sample_weights, padding_idx,
             {&out0, &out1, &out2, &out3});
}

void embedding_bag_forward_only_cpu::impl(const TensorBase& weight, const TensorBase& indices,
                                          const TensorBase& offsets, bool /*scale_grad_by_freq*/,
                                          int64_t mode, bool /*sparse*/,
                                          const TensorBase& per_sample_weights,
                                          bool /*include_last_offset*/, int64_t padding_idx,
                                          const TensorBase& out0, const TensorBase& out1,
                                          const TensorBase& out2, const TensorBase& out3) const {
  write_bags(weight, indices, offsets, mode, per_sample_weights, padding_idx,
             {&out0, &out1, &out2, &out3});
}

}  // namespace at::inline mini::native
