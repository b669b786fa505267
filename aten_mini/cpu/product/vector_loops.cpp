#include <aten_mini/cpu/product/vector_loops.h>
#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/cpu/vec/widening.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

template <class E>
using Compute = detail::ElementType<compute_dtype(dtype_of<E>)>;

/// Blocks are short enough to stay accurate, and are added up in float64.
template <class E>
double dot(const char* first, int64_t a_step, const char* second, int64_t b_step, int64_t count) {
  using T = Compute<E>;
  using V = Vec<T>;
  constexpr int64_t kStep = 4 * V::kLanes;
  constexpr int64_t kBlock = 64 * kStep;
  const auto* a = reinterpret_cast<const E*>(first);
  const auto* b = reinterpret_cast<const E*>(second);
  double total = 0;
  for (int64_t i = 0; i < count;) {
    const int64_t end = count - i < kBlock ? count : i + kBlock;
    if (a_step == 1 && b_step == 1) {
      V sums[4] = {V(0), V(0), V(0), V(0)};
      for (; i + kStep <= end; i += kStep) {
#pragma GCC unroll 4
        for (int k = 0; k < 4; ++k)
          sums[k] = fma(load_widened(a + i + k * V::kLanes), load_widened(b + i + k * V::kLanes),
                        sums[k]);
      }
      const V sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
      for (int lane = 0; lane < V::kLanes; ++lane) total += sum[lane];
    }
    const auto product = [&](int64_t k) AT_INLINE_LAMBDA {
      return convert<T>(a[k * a_step]) * convert<T>(b[k * b_step]);
    };
    for (; i + 8 <= end; i += 8) {
      total += ((product(i) + product(i + 1)) + (product(i + 2) + product(i + 3))) +
               ((product(i + 4) + product(i + 5)) + (product(i + 6) + product(i + 7)));
    }
    for (; i < end; ++i) total += product(i);
  }
  return total;
}

/// `Count` vectors of the total stay in registers while all rows pass.
template <class E, int Count, class T>
AT_INLINE void add_columns(T* total, const char* const* rows, const T* factors, int64_t count,
                           int64_t first) {
  using V = Vec<T>;
  V sums[Count];
#pragma GCC unroll 8
  for (int k = 0; k < Count; ++k) sums[k] = V::load(total + first + k * V::kLanes);
  for (int64_t i = 0; i < count; ++i) {
    const E* row = reinterpret_cast<const E*>(rows[i]) + first;
#pragma GCC unroll 8
    for (int k = 0; k < Count; ++k)
      sums[k] = fma(load_widened(row + k * V::kLanes), V(factors[i]), sums[k]);
  }
#pragma GCC unroll 8
  for (int k = 0; k < Count; ++k) sums[k].store(total + first + k * V::kLanes);
}

template <class E>
void add_rows(void* sums, const char* const* rows, const void* scales, int64_t count, int64_t width,
              int64_t step) {
  using T = Compute<E>;
  constexpr int64_t kLanes = Vec<T>::kLanes;
  auto* total = static_cast<T*>(sums);
  const auto* factors = static_cast<const T*>(scales);
  int64_t done = 0;
  for (; step == 1 && done + 8 * kLanes <= width; done += 8 * kLanes)
    add_columns<E, 8>(total, rows, factors, count, done);
  for (; step == 1 && done + kLanes <= width; done += kLanes)
    add_columns<E, 1>(total, rows, factors, count, done);
  for (int64_t i = 0; i < count && done < width; ++i) {
    const auto* row = reinterpret_cast<const E*>(rows[i]);
    for (int64_t k = done; k < width; ++k) total[k] += factors[i] * convert<T>(row[k * step]);
  }
}

template <class E>
constexpr detail::VectorLoops kVectorLoops = {dot<E>, add_rows<E>};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllVectorLoops detail::VectorKernel<cpu::kTarget>::loops = {
    cpu::kVectorLoops<float>, cpu::kVectorLoops<double>, cpu::kVectorLoops<Half>,
    cpu::kVectorLoops<BFloat16>};

}  // namespace at::inline mini
