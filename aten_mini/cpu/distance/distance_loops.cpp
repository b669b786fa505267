#include <aten_mini/cpu/distance/distance_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

template <class T>
[[gnu::noinline]] Vec<T> power(Vec<T> base, T exponent) {
  return pow(base, Vec<T>(exponent));
}

/// Four vectors of columns go together, which hides the latency of `combine`.
template <class Norm, class T>
void run_norm(T* out, const T* x, detail::Columns<T> columns, T p) {
  using V = Vec<T>;
  constexpr int64_t kStep = 4 * V::kLanes;
  static_assert(kStep * sizeof(T) <= detail::kDistanceSlack);
  constexpr bool kIsGeneral = std::is_same_v<Norm, formula::PowerNorm>;
  for (int64_t first = 0; first < columns.count; first += kStep) {
    V totals[4] = {V(0), V(0), V(0), V(0)};
    for (int64_t k = 0; k < columns.depth; ++k) {
      const T* row = columns.data + k * columns.row_stride + first;
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        const V difference = V::load(row + i * V::kLanes) - V(x[k]);
        if constexpr (kIsGeneral) {
          totals[i] = totals[i] + power(abs(difference), p);
        } else {
          totals[i] = Norm().combine(totals[i], Norm().map(difference));
        }
      }
    }
    T last[kStep];
    const int64_t rest = columns.count - first;
    T* to = rest < kStep ? last : out + first;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      if constexpr (kIsGeneral) totals[i] = power(totals[i], 1 / p);
      if constexpr (std::is_same_v<Norm, formula::EuclideanNorm>) totals[i] = sqrt_aside(totals[i]);
      totals[i].store(to + i * V::kLanes);
    }
    if (rest < kStep) __builtin_memcpy(out + first, last, rest * sizeof(T));
  }
}

template <class T>
void to_columns(T* out, const T* x, detail::Columns<T> columns, T p) {
  using namespace formula;
  (p == 2               ? run_norm<EuclideanNorm, T>
   : p == 1             ? run_norm<AbsoluteSum, T>
   : p == 0             ? run_norm<NonzeroCount, T>
   : p == infinity<T>() ? run_norm<LargestMagnitude, T>
                        : run_norm<PowerNorm, T>)(out, x, columns, p);
}

template <class T>
void from_products(T* out, T square, const T* squares, int64_t count) {
  using V = Vec<T>;
  const auto finish = [square](V products, V others) AT_INLINE_LAMBDA {
    return sqrt_aside(maximum(products + (others + V(square)), V(0)));
  };
  int64_t i = 0;
  for (; i + V::kLanes <= count; i += V::kLanes)
    finish(V::load(out + i), V::load(squares + i)).store(out + i);
  if (const int64_t rest = count - i; rest > 0)
    finish(V::load_tail(out + i, rest), V::load_tail(squares + i, rest)).store_tail(out + i, rest);
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllDistanceLoops detail::DistanceKernel<cpu::kTarget>::loops = {
    {cpu::to_columns<float>, cpu::from_products<float>},
    {cpu::to_columns<double>, cpu::from_products<double>}};

}  // namespace at::inline mini
