#include <aten_mini/cpu/attention/attention_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/cpu/vec/exponential.h>
#include <aten_mini/cpu/vec/lanes.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::Masking;
using detail::RowsOf;
using detail::ScoreBlock;

constexpr float kInfinity = elementary::kInfinity;

/// e^x for x up to 0. Subnormal weights would count for nothing and slow the product with the
/// values many times over, so they are 0.
AT_INLINE Floats weight_of(Floats x) {
  using namespace elementary;
  // At the least x, the bits of the power of 2 are those of 0.
  const Floats rounder(kRounder<float> + kExponentBias<float>);
  x = native::greater(Floats(-88).lanes, x.lanes);
  const Floats shifted = fma(x, Floats(kLog2OfE), rounder);
  const Floats power = native::Floats(Bits<float>(shifted.lanes) << kFractionBits<float>);
  return fit::exp2(fma(x, Floats(kLog2OfE), rounder - shifted)) * power;
}

AT_INLINE Doubles weight_of(Doubles x) { return exp(x); }

template <class T>
void adjust(const ScoreBlock<T>& block, T cap, RowsOf<const T> bias) {
  using V = Vec<T>;
  for (int64_t i = 0; i < block.queries; ++i) {
    T* row = block.scores.data + i * block.scores.stride;
    for (int64_t j = 0; j < block.keys; j += V::kLanes) {
      const auto lanes = Prefix<T>::up_to(block.keys - j);
      V x = lanes.load(row + j) * V(block.scale);
      if (cap != 0) x = tanh(x) * V(cap);
      if (bias.data != nullptr) x = x + lanes.load(bias.data + i * bias.stride + j);
      x.store(row + j);
    }
  }
}

/// Scales and masks row `i`, its padding included, and returns its largest score.
template <class T>
AT_INLINE T score(const ScoreBlock<T>& block, int64_t i) {
  using V = Vec<T>;
  T* row = block.scores.data + i * block.scores.stride;
  const T* mask = block.mask.data != nullptr ? block.mask.data + i * block.mask.stride : nullptr;
  const int64_t seen = block.visible + i < block.keys ? block.visible + i : block.keys;
  const V scale(block.scale);
  const V hidden(-kInfinity);
  const V fill(block.fill);
  const auto masked = [&, masking = block.masking](V product, V entry) AT_INLINE_LAMBDA {
    if (masking == Masking::Adds) return fma(product, scale, entry);
    return masking == Masking::Keeps ? select(entry == V(0), fill, product * scale)
                                     : select(entry == V(0), product * scale, fill);
  };
  V largest = hidden;
  int64_t j = 0;
  for (; j + V::kLanes <= seen; j += V::kLanes) {
    const V product = V::load(row + j);
    const V x = mask != nullptr ? masked(product, V::load(mask + j)) : product * scale;
    x.store(row + j);
    largest = native::greater(x.lanes, largest.lanes);
  }
  if (j < seen) {
    const Prefix<T> lanes(seen - j);
    const V product = lanes.load(row + j);
    const V x =
        select(Mask<T>::first(seen - j),
               mask != nullptr ? masked(product, lanes.load(mask + j)) : product * scale, hidden);
    x.store(row + j);
    largest = native::greater(x.lanes, largest.lanes);
    j += V::kLanes;
  }
  for (const int64_t keys = block.keys; j < keys; j += V::kLanes) hidden.store(row + j);
  return largest_lane(largest);
}

/// Of a row of whole vectors.
template <class T>
AT_INLINE T largest_of(const T* row, int64_t keys) {
  using V = Vec<T>;
  auto even = V(-kInfinity).lanes;
  auto odd = native::greater(V::load(row + keys - V::kLanes).lanes, even);
  for (int64_t j = 0; j + 2 * V::kLanes <= keys; j += 2 * V::kLanes) {
    even = native::greater(V::load(row + j).lanes, even);
    odd = native::greater(V::load(row + j + V::kLanes).lanes, odd);
  }
  return largest_lane(V(native::greater(even, odd)));
}

/// A few rows go through each step together, so that their latencies overlap.
template <class T>
void weigh(const ScoreBlock<T>& block) {
  using V = Vec<T>;
  constexpr int64_t kRows = 8;
  const int64_t keys = block.keys;
  // Where no key is hidden, the products can be scaled as they are weighed.
  const bool is_plain = block.mask.data == nullptr && block.visible >= keys && keys > 0 &&
                        keys % V::kLanes == 0 && block.scale > 0;
  const V scale(is_plain ? block.scale : 1);
  for (int64_t first = 0; first < block.queries; first += kRows) {
    const int64_t count = block.queries - first < kRows ? block.queries - first : kRows;
    T found[kRows];
    for (int64_t i = 0; i < count; ++i) {
      const T* row = block.scores.data + (first + i) * block.scores.stride;
      found[i] = is_plain ? largest_of(row, keys) * block.scale : score(block, first + i);
    }
    for (int64_t i = first; i < first + count; ++i) {
      const T before = block.factors != nullptr ? block.largest[i] : -kInfinity;
      const T largest = found[i - first] > before ? found[i - first] : before;
      const V shift(largest == -kInfinity ? 0 : largest);
      T* row = block.scores.data + i * block.scores.stride;
      V sum(0);
      for (int64_t j = 0; j < keys; j += V::kLanes) {
        const V weight = weight_of(V::load(row + j) * scale - shift);
        weight.store(row + j);
        sum = sum + weight;
      }
      T total = sum_lanes(sum);
      if (block.factors != nullptr) {
        block.factors[i] = weight_of(V(before) - shift)[0];
        total += block.totals[i] * block.factors[i];
      }
      block.largest[i] = largest;
      block.totals[i] = total;
    }
  }
}

template <class T>
void scale_rows(RowsOf<T> all, int64_t count, int64_t width, const T* factors) {
  using V = Vec<T>;
  T* rows = all.data;
  for (int64_t i = 0; i < count; ++i, rows += all.stride) {
    const V factor(factors[i]);
    int64_t j = 0;
    for (; j + V::kLanes <= width; j += V::kLanes) (V::load(rows + j) * factor).store(rows + j);
    if (j < width) (V::load_tail(rows + j, width - j) * factor).store_tail(rows + j, width - j);
  }
}

/// So many queries share each vector of keys or values that is read.
constexpr int kTogether = 3;

/// Each pair of lanes that are `Distance` apart becomes its sum in `a` and its sum in `b`.
template <size_t Distance>
AT_INLINE Floats fold(Floats a, Floats b) {
  decltype(a.lanes == b.lanes) is_low;
  AT_UNROLL for (size_t lane = 0; lane < Floats::kLanes; ++lane) {
    is_low[lane] = (lane & Distance) == 0 ? -1 : 0;
  }
  return Floats(is_low ? a.lanes : b.lanes) +
         Floats(is_low ? b.lanes : a.lanes).swap_lanes<Distance>();
}

/// Stores the sum of the lanes of each.
template <class V>
AT_INLINE void store_sums(float* to, const V (&x)[4]) {
  V all = fold<2>(fold<1>(x[0], x[1]), fold<1>(x[2], x[3]));
  if constexpr (V::kLanes > 4) all = all + all.template swap_lanes<4>();
  if constexpr (V::kLanes > 8) all = all + all.template swap_lanes<8>();
  __builtin_memcpy(to, &all, 4 * sizeof(float));
}

template <class T, int Queries>
void score_queries(RowsOf<T> scores, int64_t count, RowsOf<const T> queries, RowsOf<const T> keys,
                   int64_t features, RowsOf<const T> values) {
  using V = Vec<T>;
  constexpr int64_t kLine = 64 / sizeof(T);
  constexpr int64_t kKeysAhead = 12;
  for (int64_t first = 0; first < count; first += 4) {
    const T* rows[4];
    AT_UNROLL for (int j = 0; j < 4; ++j) {
      const int64_t key = first + j < count ? first + j : count - 1;
      rows[j] = keys.data + key * keys.stride;
      for (int64_t k = 0; values.data != nullptr && k < features; k += kLine) {
        __builtin_prefetch(rows[j] + kKeysAhead * keys.stride + k);
        __builtin_prefetch(values.data + key * values.stride + k, 0, 2);
      }
    }
    V sums[Queries][4];
    AT_UNROLL for (int i = 0; i < 4 * Queries; ++i) sums[i / 4][i % 4] = V(0);
    const auto add = [&](int64_t k, auto lanes) AT_INLINE_LAMBDA {
      V query[Queries];
      AT_UNROLL for (int i = 0; i < Queries; ++i) query[i] =
          lanes.load(queries.data + i * queries.stride + k);
      AT_UNROLL for (int j = 0; j < 4; ++j) {
        const V key = lanes.load(rows[j] + k);
        AT_UNROLL for (int i = 0; i < Queries; ++i) sums[i][j] = fma(query[i], key, sums[i][j]);
      }
    };
    int64_t k = 0;
    for (; k + V::kLanes <= features; k += V::kLanes) add(k, AllLanes());
    if (k < features) add(k, Prefix<T>(features - k));
    AT_UNROLL for (int i = 0; i < Queries; ++i)
        store_sums(scores.data + i * scores.stride + first, sums[i]);
  }
}

template <class T>
void score_few(const ScoreBlock<T>& block, RowsOf<const T> queries, RowsOf<const T> keys,
               int64_t features, RowsOf<const T> values) {
  RowsOf<T> scores = block.scores;
  for (int64_t left = block.queries; left > 0; left -= kTogether) {
    (left == 1   ? score_queries<T, 1>
     : left == 2 ? score_queries<T, 2>
                 : score_queries<T, 3>)(scores, block.keys, queries, keys, features, values);
    scores.data += kTogether * scores.stride;
    queries.data += kTogether * queries.stride;
    values = {};
  }
}

template <class T, int Queries, int Vectors, class Lanes>
AT_INLINE void sum_columns(RowsOf<T> weights, int64_t keys, RowsOf<const T> values, RowsOf<T> to,
                           bool adds, Lanes lanes) {
  using V = Vec<T>;
  V sums[Queries][Vectors];
  AT_UNROLL for (int n = 0; n < Queries * Vectors; ++n) {
    const T* known = to.data + n / Vectors * to.stride + n % Vectors * V::kLanes;
    sums[n / Vectors][n % Vectors] = adds ? lanes.load(known) : V(0);
  }
  for (int64_t key = 0; key < keys; ++key, values.data += values.stride) {
    V weight[Queries];
    AT_UNROLL for (int i = 0; i < Queries; ++i) weight[i] =
        V(weights.data[i * weights.stride + key]);
    AT_UNROLL for (int j = 0; j < Vectors; ++j) {
      const V value = lanes.load(values.data + j * V::kLanes);
      AT_UNROLL for (int i = 0; i < Queries; ++i) sums[i][j] = fma(weight[i], value, sums[i][j]);
    }
  }
  AT_UNROLL for (int n = 0; n < Queries * Vectors; ++n) {
    lanes.store(to.data + n / Vectors * to.stride + n % Vectors * V::kLanes,
                sums[n / Vectors][n % Vectors]);
  }
}

template <class T, int Queries>
void sum_queries(RowsOf<T> weights, int64_t keys, RowsOf<const T> values, int64_t width,
                 RowsOf<T> sums, bool adds) {
  constexpr int64_t kWidest = 4 * Vec<T>::kLanes;
  while (width > 0) {
    const int64_t done = width >= kWidest ? kWidest : Vec<T>::kLanes;
    done == kWidest
        ? sum_columns<T, Queries, 4>(weights, keys, values, sums, adds, AllLanes())
        : sum_columns<T, Queries, 1>(weights, keys, values, sums, adds, Prefix<T>::up_to(width));
    width -= done;
    values.data += done;
    sums.data += done;
  }
}

template <class T>
void sum_few(const ScoreBlock<T>& block, RowsOf<const T> values, int64_t width, RowsOf<T> sums) {
  RowsOf<T> weights = block.scores;
  for (int64_t left = block.queries; left > 0; left -= kTogether) {
    (left == 1 ? sum_queries<T, 1>
     : left == 2
         ? sum_queries<T, 2>
         : sum_queries<T, 3>)(weights, block.keys, values, width, sums, block.factors != nullptr);
    weights.data += kTogether * weights.stride;
    sums.data += kTogether * sums.stride;
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllAttentionLoops detail::AttentionKernel<cpu::kTarget>::loops = {
    {cpu::adjust<float>, cpu::weigh<float>, cpu::scale_rows<float>, cpu::score_few<float>,
     cpu::sum_few<float>},
    {cpu::adjust<double>, cpu::weigh<double>, cpu::scale_rows<double>, nullptr, nullptr}};

}  // namespace at::inline mini
