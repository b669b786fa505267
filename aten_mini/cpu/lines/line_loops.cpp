#include <aten_mini/cpu/lines/line_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::RowBlock;
using detail::RowNorm;

template <class Formula, class T, size_t Distance = Vec<T>::kLanes / 2>
AT_INLINE T combine_lanes(Vec<T> x) {
  if constexpr (Distance == 0) {
    return x[0];
  } else {
    return combine_lanes<Formula, T, Distance / 2>(
        Formula().combine(x, x.template swap_lanes<Distance>()));
  }
}

/// Reduces `term(i, count)`, the vector for the `count` elements from i on. A long line is halved
/// again and again, so that rounding errors grow with the logarithm of its length.
template <class Formula, class T, class Term>
T reduce(int64_t begin, int64_t end, const Term& term) {
  using V = Vec<T>;
  constexpr int64_t kLanes = V::kLanes;
  const Formula formula;
  if (end - begin > 128 * kLanes) {
    const int64_t middle = begin + ((end - begin) / 2 & -(2 * kLanes));
    return formula.combine(V(reduce<Formula, T>(begin, middle, term)),
                           V(reduce<Formula, T>(middle, end, term)))[0];
  }
  const V identity = formula.template identity<V>();
  V even = identity;
  V odd = identity;
  int64_t i = begin;
  for (; i + 4 * kLanes <= end; i += 4 * kLanes) {
    even = formula.combine(even, formula.combine(term(i, kLanes), term(i + kLanes, kLanes)));
    odd = formula.combine(
        odd, formula.combine(term(i + 2 * kLanes, kLanes), term(i + 3 * kLanes, kLanes)));
  }
#pragma GCC unroll 1
  for (; i < end; i += kLanes) {
    const int64_t count = end - i < kLanes ? end - i : kLanes;
    even = formula.combine(even, select(Mask<T>::first(count), term(i, count), identity));
  }
  return combine_lanes<Formula>(formula.combine(even, odd));
}

/// The first `count` lanes in order, and then anything.
template <class T>
AT_INLINE Vec<T> load_first(const T* x, int64_t count) {
  return count == Vec<T>::kLanes ? Vec<T>::load(x) : Vec<T>::load(x, count, Vec<T>(0));
}

template <class Formula, class T>
T reduce_elements(const T* x, int64_t n) {
  return reduce<Formula, T>(
      0, n, [x](int64_t i, int64_t count) AT_INLINE_LAMBDA { return load_first(x + i, count); });
}

template <class T>
T sum(const T* x, int64_t n, T centre) {
  return reduce<formula::Sum, T>(0, n, [=](int64_t i, int64_t count) AT_INLINE_LAMBDA {
    return load_first(x + i, count) - Vec<T>(centre);
  });
}

template <class T>
T sum_of_squares(const T* x, int64_t n, T centre) {
  return reduce<formula::Sum, T>(0, n, [=](int64_t i, int64_t count) AT_INLINE_LAMBDA {
    const Vec<T> distance = load_first(x + i, count) - Vec<T>(centre);
    return distance * distance;
  });
}

template <class T>
T sum_of_exps(T* out, const T* x, int64_t n, T shift) {
  return reduce<formula::Sum, T>(0, n, [=](int64_t i, int64_t count) AT_INLINE_LAMBDA {
    const Vec<T> term = exp(load_first(x + i, count) - Vec<T>(shift));
    if (out != nullptr && count == Vec<T>::kLanes) {
      term.store(out + i);
    } else if (out != nullptr) {
      for (int lane = 0; lane < count; ++lane) out[i + lane] = term[lane];
    }
    return term;
  });
}

/// Stores `value(load)` along a line, where `load(line)` gives that line's present vector.
template <class T, class F>
AT_INLINE void transform(T* out, int64_t n, F value) {
  int64_t i = 0;
  for (; i + Vec<T>::kLanes <= n; i += Vec<T>::kLanes) {
    value([i](const T* line) { return Vec<T>::load(line + i); }).store(out + i);
  }
  if (i == n) return;
  value([=](const T* line) {
    return Vec<T>::load_tail(line + i, n - i);
  }).store_tail(out + i, n - i);
}

template <class T>
void affine(T* out, const T* x, int64_t n, T centre, T scale, T shift) {
  using V = Vec<T>;
  transform(out, n, [=](auto load) { return fma(load(x) - V(centre), V(scale), V(shift)); });
}

template <class T>
void weighted(T* out, const T* x, int64_t n, T centre, T scale, const T* weight, const T* bias) {
  using V = Vec<T>;
  transform(out, n, [=](auto load) AT_INLINE_LAMBDA {
    return fma((load(x) - V(centre)) * V(scale), weight != nullptr ? load(weight) : V(1),
               bias != nullptr ? load(bias) : V(-0.0));
  });
}

/// A few rows go through each step together, so that their latencies overlap. The mean counts from
/// an element, so that it is exact for equal elements.
template <class T>
[[gnu::flatten]] void normalize_rows(const RowBlock<T>& shared, const RowNorm<T>& settings) {
  constexpr int64_t kRows = 8;
  const RowBlock<T> block = shared;  // which no store can change
  const RowNorm<T> norm = settings;
  const int64_t n = block.width;
  for (int64_t first = 0; first < block.height; first += kRows) {
    const int64_t count = block.height - first < kRows ? block.height - first : kRows;
    const auto row = [&](int64_t i) { return block.x + (first + i) * block.stride; };
    T means[kRows] = {};
    for (int64_t i = 0; norm.centres && n > 0 && i < count; ++i) {
      const T origin = __builtin_isfinite(*row(i)) ? *row(i) : 0;
      means[i] = origin + sum(row(i), n, origin) / static_cast<T>(n);
    }
    T inverses[kRows] = {};
    for (int64_t i = 0; i < count; ++i) inverses[i] = sum_of_squares(row(i), n, means[i]);
    for (T& inverse : inverses) {
      inverse = static_cast<T>(1 / __builtin_sqrt(inverse / static_cast<double>(n) + norm.eps));
    }
    for (int64_t i = 0; i < count; ++i) {
      weighted(block.out + (first + i) * block.out_stride, row(i), n, means[i], inverses[i],
               norm.weight, norm.bias);
      if (norm.means == nullptr) continue;
      norm.means[first + i] = means[i];
      norm.inverse_deviations[first + i] = inverses[i];
    }
  }
}

template <class T>
void column_moments(const RowBlock<T>& block) {
  using V = Vec<T>;
  const int64_t stride = block.stride;
  const int64_t height = block.height;
  for (int64_t column = 0; column < block.width; column += V::kLanes) {
    const auto lanes = Prefix<T>::up_to(block.width - column);
    const T* x = block.x + column;
    const auto sum_about = [&](V centre, auto add) AT_INLINE_LAMBDA {
      V sums[4] = {V(0), V(0), V(0), V(0)};
      int64_t row = 0;
      for (; row + 4 <= height; row += 4) {
        AT_UNROLL for (int i = 0; i < 4; ++i) {
          sums[i] = add(sums[i], lanes.load(x + (row + i) * stride) - centre);
        }
      }
      for (; row < height; ++row) sums[0] = add(sums[0], lanes.load(x + row * stride) - centre);
      return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    };
    const V origin = select(abs(lanes.load(x)) < V(elementary::kInfinity), lanes.load(x), V(0));
    const V mean = origin + sum_about(origin, [](V sum, V d) { return sum + d; }) / V(height);
    lanes.store(block.out + column, mean);
    lanes.store(block.out + block.out_stride + column,
                sum_about(mean, [](V sum, V d) { return fma(d, d, sum); }));
  }
}

template <class T>
void affine_columns(const RowBlock<T>& shared, const T* centre, const T* scale, const T* shift) {
  const RowBlock<T> block = shared;
  for (int64_t row = 0; row < block.height; ++row) {
    const T* x = block.x + row * block.stride;
    transform(block.out + row * block.out_stride, block.width, [=](auto load) AT_INLINE_LAMBDA {
      return fma(load(x) - load(centre), load(scale), load(shift));
    });
  }
}

template <class T>
AT_INLINE Mask<T> matches(Vec<T> values, T extreme) {
  return values == Vec<T>(extreme) || is_nan(values);
}

/// The first place of `extreme` or of a NaN. Only a write by another thread can have taken both
/// away, and then it is the last.
template <class T>
int64_t search(const T* x, int64_t n, T extreme) {
  using V = Vec<T>;
  int64_t i = 0;
  for (; i + V::kLanes <= n; i += V::kLanes) {
    const Mask<T> found = matches(V::load(x + i), extreme);
    if (any(found)) return i + found.find_first();
  }
  if (i == n) return n - 1;
  return i +
         (matches(V::load(x + i, n - i, V(0)), extreme) || !Mask<T>::first(n - i - 1)).find_first();
}

/// As formula::Largest or formula::Smallest, for values that are not NaN.
template <bool Largest>
struct Extreme {
  template <class T>
  AT_INLINE Vec<T> combine(Vec<T> a, Vec<T> b) const {
    if constexpr (std::is_integral_v<T>) {
      return Largest ? maximum(a, b) : minimum(a, b);
    } else {
      return Largest ? native::greater(a.lanes, b.lanes) : native::lesser(a.lanes, b.lanes);
    }
  }
};

/// Each lane keeps its extreme, and the start of the first group of four vectors that had it. No
/// branch depends on where the extreme is, so that short lines overlap in the processor.
template <bool Largest, class T>
int64_t position(const void* line, int64_t n) {
  using V = Vec<T>;
  using Index = std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, int64_t>;
  using Indices = Vec<Index>;
  constexpr int64_t kLanes = V::kLanes;
  constexpr int64_t kGroup = 4 * kLanes;
  const auto* x = static_cast<const T*>(line);
  if (n < kGroup) {
    using Formula = std::conditional_t<Largest, formula::Largest, formula::Smallest>;
    return search(x, n, reduce_elements<Formula>(x, n));
  }
  const Extreme<Largest> extreme;
  const auto where = [](Mask<T> mask, Indices yes, Indices no) AT_INLINE_LAMBDA {
    return select(Mask<Index>{typename Mask<Index>::Native(mask.lanes)}, yes, no);
  };
  V best = V::load(x);
  Indices starts(0);
  V sum(0);  // NaN if any element is, and for some mixes of infinities
  const auto visit = [&](int64_t i, Indices start) AT_INLINE_LAMBDA {
    const V a = V::load(x + i), b = V::load(x + i + kLanes);
    const V c = V::load(x + i + 2 * kLanes), d = V::load(x + i + 3 * kLanes);
    const V own = extreme.combine(extreme.combine(a, b), extreme.combine(c, d));
    starts = where(Largest ? own > best : own < best, start, starts);
    best = extreme.combine(best, own);
    if constexpr (std::is_floating_point_v<T>) sum = sum + ((a + b) + (c + d));
  };
  Indices start(0);
  for (int64_t i = 0; i < n - kGroup; i += kGroup, start = start + Indices(kGroup)) visit(i, start);
  visit(n - kGroup, Indices(n - kGroup));
  if constexpr (std::is_floating_point_v<T>) {
    if (any(is_nan(sum))) [[unlikely]] {
      const int64_t first = search(x, n, static_cast<T>(__builtin_nan("")));
      if (formula::is_nan(x[first])) return first;
    }
  }
  const V winner(combine_lanes<Extreme<Largest>>(best));
  const int64_t group =
      combine_lanes<Extreme<false>>(where(best == winner, starts, Indices(n - kGroup)));
  int64_t first = kGroup - 1;
#pragma GCC unroll 4
  for (int64_t i = kGroup - kLanes; i >= 0; i -= kLanes) {
    const int64_t lane = (V::load(x + group + i) == winner).find_first();
    first = lane < kLanes ? i + lane : first;
  }
  return group + first;
}

/// Sums `term(row)` over the rows from `begin` to `end`, pairwise by blocks.
template <class T, class Term>
Vec<T> sum_down(int64_t begin, int64_t end, const Term& term) {
  if (end - begin > 64) {
    const int64_t middle = begin + (end - begin) / 2;
    const Vec<T> first = sum_down<T>(begin, middle, term);
    return first + sum_down<T>(middle, end, term);
  }
  Vec<T> total(0);
  for (int64_t row = begin; row < end; ++row) total = total + term(row);
  return total;
}

template <class T>
void softmax_columns(T* x, int64_t width, int64_t height, bool takes_log) {
  using V = Vec<T>;
  for (const T* end = x + width; x != end; x += V::kLanes) {
    const auto at = [x, width](int64_t row) AT_INLINE_LAMBDA { return x + row * width; };
    // A NaN reaches every result through the sum.
    const Extreme<true> extreme;
    V even = V::load(x);
    V odd = V::load(at(height - 1));
    for (int64_t row = 1; row + 1 < height; row += 2) {
      even = extreme.combine(even, V::load(at(row)));
      odd = extreme.combine(odd, V::load(at(row + 1)));
    }
    const V largest = extreme.combine(even, odd);
    const V total = sum_down<T>(0, height, [=](int64_t row) AT_INLINE_LAMBDA {
      const V shifted = V::load(at(row)) - largest;
      const V term = exp(shifted);
      (takes_log ? shifted : term).store(at(row));
      return term;
    });
    const V scale = takes_log ? V(1) : V(1) / total;
    const V shift = takes_log ? -log(total) : V(0);
    for (int64_t row = 0; row < height; ++row) fma(V::load(at(row)), scale, shift).store(at(row));
  }
}

template <class T>
void add_scaled(T* __restrict out, const T* __restrict x, int64_t n, T factor) {
  for (int64_t i = 0; i < n; ++i) out[i] += factor * x[i];
}

template <class T>
constexpr detail::LineLoops<T> kLineLoops = {reduce_elements<formula::Largest, T>,
                                             sum<T>,
                                             sum_of_squares<T>,
                                             sum_of_exps<T>,
                                             affine<T>,
                                             weighted<T>,
                                             normalize_rows<T>,
                                             column_moments<T>,
                                             affine_columns<T>,
                                             add_scaled<T>,
                                             softmax_columns<T>};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllLineLoops detail::LineKernel<cpu::kTarget>::loops = {
    cpu::kLineLoops<float>,
    cpu::kLineLoops<double>,
    {{cpu::position<false, float>, cpu::position<false, double>, cpu::position<false, int64_t>},
     {cpu::position<true, float>, cpu::position<true, double>, cpu::position<true, int64_t>}}};

}  // namespace at::inline mini
