#include <aten_mini/cpu/attention/attention_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/cpu/vec/lanes.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::ScoreBlock;

constexpr float kInfinity = elementary::kInfinity;

/// e^x for x up to 0. Subnormal weights would count for nothing and slow the product with the
/// values many times over, so they are 0.
AT_INLINE Floats weight_of(Floats x) {
  const Floats least(-87);
  const elementary::ExpParts<float> parts(native::greater(least.lanes, x.lanes));
  const Floats power = parts.power();
  return select(x < least, Floats(0), fma(parts.rest, power, power));
}

AT_INLINE Doubles weight_of(Doubles x) { return exp(x); }

/// Scales and masks row `i`, its padding included, and returns its largest score.
template <class T>
AT_INLINE T score(const ScoreBlock<T>& block, int64_t i) {
  using V = Vec<T>;
  T* row = block.scores + i * block.stride;
  const T* mask = block.mask != nullptr ? block.mask + i * block.mask_stride : nullptr;
  const int64_t seen = block.visible + i < block.keys ? block.visible + i : block.keys;
  const V scale(block.scale);
  const V hidden(-kInfinity);
  const auto masked = [&, hides = block.mask_hides](V product, V entry) AT_INLINE_LAMBDA {
    return hides ? select(entry == V(0), hidden, product * scale) : fma(product, scale, entry);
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

/// A few rows go through each step together, so that their latencies overlap.
template <class T>
void weigh(const ScoreBlock<T>& block) {
  using V = Vec<T>;
  constexpr int64_t kRows = 8;
  const int64_t keys = block.keys;
  for (int64_t first = 0; first < block.queries; first += kRows) {
    const int64_t count = block.queries - first < kRows ? block.queries - first : kRows;
    T found[kRows];
    for (int64_t i = 0; i < count; ++i) found[i] = score(block, first + i);
    for (int64_t i = first; i < first + count; ++i) {
      const T before = block.factors != nullptr ? block.largest[i] : -kInfinity;
      const T largest = found[i - first] > before ? found[i - first] : before;
      const V shift(largest == -kInfinity ? 0 : largest);
      T* row = block.scores + i * block.stride;
      V sum(0);
      for (int64_t j = 0; j < keys; j += V::kLanes) {
        const V weight = weight_of(V::load(row + j) - shift);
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
void scale_rows(T* rows, int64_t stride, int64_t count, int64_t width, const T* factors) {
  using V = Vec<T>;
  for (int64_t i = 0; i < count; ++i, rows += stride) {
    const V factor(factors[i]);
    int64_t j = 0;
    for (; j + V::kLanes <= width; j += V::kLanes) (V::load(rows + j) * factor).store(rows + j);
    if (j < width) (V::load_tail(rows + j, width - j) * factor).store_tail(rows + j, width - j);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllAttentionLoops detail::AttentionKernel<cpu::kTarget>::loops = {
    {cpu::weigh<float>, cpu::scale_rows<float>}, {cpu::weigh<double>, cpu::scale_rows<double>}};

}  // namespace at::inline mini
