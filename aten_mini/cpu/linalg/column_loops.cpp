// See Note [Padded columns].

#include <aten_mini/cpu/linalg/column_loops.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

template <class T>
struct OnColumns {
  using V = Vec<T>;
  using Columns = detail::Columns<T>;
  using Factors = detail::Factors<T>;
  static constexpr int64_t kLanes = V::kLanes;

  /// Calls `run<N>(first)` on groups of N columns: of `Most` while it can, and then fewer.
  template <int Most, class F>
  static AT_INLINE void in_groups(int64_t first, int64_t count, F run) {
    for (; first + Most <= count; first += Most) run.template operator()<Most>(first);
    if constexpr (Most > 1) in_groups<Most == 8 ? 4 : 1>(first, count, run);
  }

  static void dots(T* to, const Columns& columns, const T* x, T scale) {
    const Columns a = columns;  // which no store can alias
    in_groups<8>(0, a.count, [=]<int N>(int64_t first) AT_INLINE_LAMBDA {
      V sums[N];
      AT_UNROLL for (V& sum : sums) sum = V(0);
      const T* column = a.data + first * a.stride;
      for (int64_t i = 0; i < a.length; i += kLanes) {
        const V factor = V::load(x + i);
        AT_UNROLL for (int j = 0; j < N; ++j) sums[j] =
            fma(V::load(column + j * a.stride + i), factor, sums[j]);
      }
      AT_UNROLL for (int j = 0; j < N; ++j) to[first + j] = scale * sum_lanes(sums[j]);
    });
  }

  static void subtract_sum(T* y, const Columns& columns, Factors factors) {
    const Columns a = columns;
    in_groups<8>(0, a.count, [=]<int N>(int64_t first) AT_INLINE_LAMBDA {
      V negated[N];
      AT_UNROLL for (int j = 0; j < N; ++j) negated[j] =
          V(-factors.data[(first + j) * factors.stride]);
      const T* column = a.data + first * a.stride;
      for (int64_t i = 0; i < a.length; i += kLanes) {
        V sum = V::load(y + i);
        AT_UNROLL for (int j = 0; j < N; ++j) sum =
            fma(V::load(column + j * a.stride + i), negated[j], sum);
        sum.store(y + i);
      }
    });
  }

  static void subtract_outer(const Columns& columns, const T* x, Factors factors) {
    const Columns a = columns;
    in_groups<4>(0, a.count, [=]<int N>(int64_t first) AT_INLINE_LAMBDA {
      V negated[N];
      AT_UNROLL for (int j = 0; j < N; ++j) negated[j] =
          V(-factors.data[(first + j) * factors.stride]);
      T* column = a.data + first * a.stride;
      for (int64_t i = 0; i < a.length; i += kLanes) {
        const V term = V::load(x + i);
        AT_UNROLL for (int j = 0; j < N; ++j) {
          T* place = column + j * a.stride + i;
          fma(term, negated[j], V::load(place)).store(place);
        }
      }
    });
  }

  static void divide(T* x, int64_t length, T divisor) {
    for (int64_t i = 0; i < length; i += kLanes) (V::load(x + i) / V(divisor)).store(x + i);
  }

  /// A rotation mostly starts from the column at which the last one ended, which stays in
  /// registers.
  static void rotate(T* strip, int64_t stride, const detail::Rotation<T>* rotations,
                     int64_t count) {
    constexpr int kVectors = detail::kStripVectors;
    for (const detail::Rotation<T>* const end = rotations + count; rotations != end;) {
      int32_t index = rotations->first;
      T* first = strip + index * stride;
      V held[kVectors];
      AT_UNROLL for (int i = 0; i < kVectors; ++i) held[i] = V::load(first + i * kLanes);
      for (; rotations != end && rotations->first == index; ++rotations) {
        const V cos(rotations->cos);
        const V sin(rotations->sin);
        const V negated_sin = -sin;
        index = rotations->second;
        T* second = strip + index * stride;
        AT_UNROLL for (int i = 0; i < kVectors; ++i) {
          const V other = V::load(second + i * kLanes);
          fma(held[i], cos, other * sin).store(first + i * kLanes);
          held[i] = fma(held[i], negated_sin, other * cos);
        }
        first = second;
      }
      AT_UNROLL for (int i = 0; i < kVectors; ++i) held[i].store(first + i * kLanes);
    }
  }

  static constexpr detail::ColumnLoops<T> kLoops = {dots,   subtract_sum, subtract_outer,
                                                    divide, rotate,       kLanes};
};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
template <>
constinit const detail::ColumnLoops<float> detail::ColumnKernels<float>::For<cpu::kTarget>::loops =
    cpu::OnColumns<float>::kLoops;
template <>
template <>
constinit const detail::ColumnLoops<double>
    detail::ColumnKernels<double>::For<cpu::kTarget>::loops = cpu::OnColumns<double>::kLoops;

}  // namespace at::inline mini
