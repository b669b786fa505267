#include <aten_mini/cpu/stencil/stencil_loops.h>
#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::StencilRow;
using detail::Tap;
using detail::TapRange;

/// Stores `pixel(columns, at, read)` for each vector of the row, where `at` is its place in the
/// output, and `read(y, x)` gives its channels of an input pixel.
template <class T, class F>
AT_INLINE void for_each_vector(const StencilRow& row, F pixel) {
  const int64_t channels = row.channels;
  const int64_t row_size = row.input_width * channels;
  const int64_t first_row = row.first_row;
  const auto* input = static_cast<const T*>(row.input);
  auto* output = static_cast<T*>(row.output);
  int64_t at = 0;
  for (const TapRange *columns = row.columns, *end = columns + row.output_width; columns != end;
       ++columns) {
    for (int64_t lane = 0; lane < channels; lane += Vec<T>::kLanes, at += Vec<T>::kLanes) {
      const auto read = [=](const Tap* y, const Tap* x) AT_INLINE_LAMBDA {
        return Vec<T>::load(input + lane + (y->input - first_row) * row_size + x->input * channels);
      };
      pixel(*columns, at, read).store(output + at);
    }
  }
}

template <class T, bool RoundsToBytes = false>
void weighted_sum(const StencilRow& row) {
  using V = Vec<T>;
  const TapRange rows = row.rows;
  const auto weight = [](const Tap* tap) {
    return sizeof(T) == sizeof(float) ? V(tap->single_weight) : V(tap->weight);
  };
  for_each_vector<T>(row, [=](TapRange columns, int64_t, auto read) AT_INLINE_LAMBDA {
    V total(-0.0);  // which leaves a single term as it is
    for (const Tap* y = rows.begin; y != rows.end; ++y) {
      V line(-0.0);
      for (const Tap* x = columns.begin; x != columns.end; ++x)
        line = fma(read(y, x), weight(x), line);
      total = fma(line, weight(y), total);
    }
    if constexpr (RoundsToBytes) return clamp(floor(total + V(0.5)), V(0), V(255));
    const double divisor = rows.divisor * columns.divisor;
    return divisor == 1 ? total : total / V(divisor);
  });
}

template <class T>
void maximum_alone(const StencilRow& row) {
  using V = Vec<T>;
  const TapRange rows = row.rows;
  for_each_vector<T>(row, [=](TapRange columns, int64_t, auto read) AT_INLINE_LAMBDA {
    V best = formula::end_of_range<V, false>();
    for (const Tap* y = rows.begin; y != rows.end; ++y) {
      for (const Tap* x = columns.begin; x != columns.end; ++x) best = maximum(best, read(y, x));
    }
    return best;
  });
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
  for_each_vector<T>(row, [=](TapRange columns, int64_t at, auto read) AT_INLINE_LAMBDA {
    V best = formula::end_of_range<V, false>();
    const bool is_empty = rows.begin == rows.end || columns.begin == columns.end;
    Vec<Position> position(is_empty ? 0 : rows.begin->input * width + columns.begin->input);
    for (const Tap* y = rows.begin; y != rows.end; ++y) {
      for (const Tap* x = columns.begin; x != columns.end; ++x) {
        const V value = read(y, x);
        const Mask<T> wins = value > best || is_nan(value);
        best = select(wins, value, best);
        position = select(Mask<Position>{typename Mask<Position>::Native(wins.lanes)},
                          Vec<Position>(y->input * width + x->input), position);
      }
    }
    position.store(positions + at);
    return best;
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
