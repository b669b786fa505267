#include <aten_mini/cpu/line_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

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

/// Finds the first piece that holds the extreme, and reads only that piece again.
template <class Formula, class T>
int64_t position(const void* line, int64_t n) {
  using V = Vec<T>;
  constexpr int64_t kPiece = 128 * V::kLanes;
  const auto* x = static_cast<const T*>(line);
  T best = x[0];
  int64_t i = 0;
  for (int64_t first = 0; first < n && !formula::is_nan(best); first += kPiece) {
    const T extreme = reduce_elements<Formula>(x + first, n - first < kPiece ? n - first : kPiece);
    if (Formula().combine(best, extreme) != best) {
      best = extreme;
      i = first;
    }
  }
  const auto matches = [best](V values) { return values == V(best) || is_nan(values); };
  for (; i + V::kLanes <= n; i += V::kLanes) {
    const Mask<T> found = matches(V::load(x + i));
    if (any(found)) return i + found.find_first();
  }
  // Only a write by another thread can have taken the extreme away.
  if (i == n) return n - 1;
  return i + (matches(V::load(x + i, n - i, V(0))) || !Mask<T>::first(n - i - 1)).find_first();
}

template <class T>
constexpr detail::LineLoops<T> kLineLoops = {reduce_elements<formula::Largest, T>,
                                             sum<T>,
                                             sum_of_squares<T>,
                                             sum_of_exps<T>,
                                             affine<T>,
                                             weighted<T>};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllLineLoops detail::LineKernel<cpu::kTarget>::loops = {
    cpu::kLineLoops<float>,
    cpu::kLineLoops<double>,
    {{cpu::position<formula::Smallest, float>, cpu::position<formula::Smallest, double>,
      cpu::position<formula::Smallest, int64_t>},
     {cpu::position<formula::Largest, float>, cpu::position<formula::Largest, double>,
      cpu::position<formula::Largest, int64_t>}}};

}  // namespace at::inline mini
