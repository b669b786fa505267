#include <aten_mini/cpu/stencil/stencil_loops.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::StencilRow;
using detail::Tap;
using detail::TapRange;

/// Calls `pixel(columns, at, find, count)` for each `count` vectors of the row, where `at` is their
/// place in the output, and `find(y, x)` gives their place in an input pixel. `count` is a
/// constant: `Most`, or 1 for what is left of a pixel.
template <class T, int Most, class F>
AT_INLINE void for_each_vector(const StencilRow& shared, F pixel) {
  const StencilRow row = shared;  // which no store can change
  constexpr int64_t kLanes = Vec<T>::kLanes;
  for (int64_t column = 0; column < row.output_width; ++column) {
    int64_t lane = 0;
    const auto visit = [&]<int Count>() AT_INLINE_LAMBDA {
      for (; lane + Count * kLanes <= row.channels; lane += Count * kLanes) {
        const auto find = [&](const Tap* y, const Tap* x) AT_INLINE_LAMBDA {
          return static_cast<const T*>(row.input) + lane +
                 (y->input - row.first_row) * row.input_row_stride +
                 x->input * row.input_pixel_stride;
        };
        pixel(row.columns[column], column * row.output_pixel_stride + lane, find,
              std::integral_constant<int, Count>());
      }
    };
    if constexpr (Most > 2) visit.template operator()<Most>();
    if constexpr (Most > 1) visit.template operator()<2>();
    visit.template operator()<1>();
  }
}

template <class T>
constexpr int kMostVectors = std::is_same_v<T, float> ? 4 : 1;

template <class T, bool RoundsToBytes = false>
void weighted_sum(const StencilRow& row) {
  using V = Vec<T>;
  const TapRange rows = row.rows;
  auto* output = static_cast<T*>(row.output);
  const auto weight = [](const Tap* tap) {
    return sizeof(T) == sizeof(float) ? V(tap->single_weight) : V(tap->weight);
  };
  const auto pixel = [=](TapRange columns, int64_t at, auto find, auto count) AT_INLINE_LAMBDA {
    V totals[count.value];
    AT_UNROLL for (V& total : totals) total = V(-0.0);  // which leaves a single term as it is
    for (const Tap* y = rows.begin; y != rows.end; ++y) {
      V lines[count.value];
      AT_UNROLL for (V& line : lines) line = V(-0.0);
      for (const Tap* x = columns.begin; x != columns.end; ++x) {
        AT_UNROLL for (int i = 0; i < count.value; ++i) {
          lines[i] = fma(V::load(find(y, x) + i * V::kLanes), weight(x), lines[i]);
        }
      }
      AT_UNROLL for (int i = 0; i < count.value; ++i) totals[i] =
          fma(lines[i], weight(y), totals[i]);
    }
    const double divisor = rows.divisor * columns.divisor;
    AT_UNROLL for (int i = 0; i < count.value; ++i) {
      if constexpr (RoundsToBytes) totals[i] = clamp(floor(totals[i] + V(0.5)), V(0), V(255));
      (divisor == 1 ? totals[i] : totals[i] / V(divisor)).store(output + at + i * V::kLanes);
    }
  };
  for_each_vector<T, kMostVectors<T>>(row, pixel);
}

template <class T>
void maximum_alone(const StencilRow& row) {
  using V = Vec<T>;
  const TapRange rows = row.rows;
  auto* output = static_cast<T*>(row.output);
  const auto pixel = [=](TapRange columns, int64_t at, auto find, auto count) AT_INLINE_LAMBDA {
    V best[count.value];
    AT_UNROLL for (V& one : best) one = formula::end_of_range<V, false>();
    for (const Tap* y = rows.begin; y != rows.end; ++y) {
      for (const Tap* x = columns.begin; x != columns.end; ++x) {
        AT_UNROLL for (int i = 0; i < count.value; ++i) {
          best[i] = maximum(best[i], V::load(find(y, x) + i * V::kLanes));
        }
      }
    }
    AT_UNROLL for (int i = 0; i < count.value; ++i) best[i].store(output + at + i * V::kLanes);
  };
  for_each_vector<T, kMostVectors<T>>(row, pixel);
}

/// The first of equal elements wins, and the last NaN.
template <class T>
void window_maximum(const StencilRow& row) {
  using V = Vec<T>;
  using Position = std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, int64_t>;
  const TapRange rows = row.rows;
  const int64_t width = row.input_width;
  auto* positions = static_cast<Position*>(row.positions);
  if (positions == nullptr) return maximum_alone<T>(row);
  auto* output = static_cast<T*>(row.output);
  for_each_vector<T, 1>(row, [=](TapRange columns, int64_t at, auto find, auto) AT_INLINE_LAMBDA {
    V best = formula::end_of_range<V, false>();
    const bool is_empty = rows.begin == rows.end || columns.begin == columns.end;
    Vec<Position> position(is_empty ? 0 : rows.begin->input * width + columns.begin->input);
    for (const Tap* y = rows.begin; y != rows.end; ++y) {
      for (const Tap* x = columns.begin; x != columns.end; ++x) {
        const V value = V::load(find(y, x));
        const Mask<T> wins = value > best || is_nan(value);
        best = select(wins, value, best);
        position = select(Mask<Position>{typename Mask<Position>::Native(wins.lanes)},
                          Vec<Position>(y->input * width + x->input), position);
      }
    }
    position.store(positions + at);
    best.store(output + at);
  });
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::StencilLoops detail::StencilKernel<cpu::kTarget>::loops = {
    {{cpu::weighted_sum<float>, cpu::weighted_sum<double>},
     {cpu::window_maximum<float>, cpu::window_maximum<double>, cpu::window_maximum<int64_t>},
     {nullptr, cpu::weighted_sum<double, true>}},
    cpu::kVectorBytes};

}  // namespace at::inline mini
