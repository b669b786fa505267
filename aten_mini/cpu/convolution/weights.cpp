#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// The channels that are transposed at once, times the taps, fit the first-level cache.
constexpr int64_t kBlockRows = 96;

/// Writes `width` filters, from `first` on, as the rows [tap, channel] of `to`.
void sort_taps(const Matrix& to, const Images& weight, int64_t first, int64_t width) {
  const int64_t channels = weight.channels;
  const int64_t taps = weight.height * weight.width;
  const auto filters_at = [&](int64_t channel, int64_t tap, int64_t row_stride) -> Matrix {
    return {{weight.at(first, channel, tap / weight.width, tap % weight.width), weight.image_stride,
             row_stride},
            weight.dtype};
  };
  const auto size = static_cast<int64_t>(elementSize(weight.dtype));
  if (taps > 1 && weight.pixel_stride() == size &&
      (channels == 1 || weight.channel_stride == taps * size)) {
    // Only whole filters are dense, so they are transposed first and their rows sorted after.
    const int64_t step = divide_up(kBlockRows, taps);
    const Scratch<char> scratch(step * taps * to.tile.row_stride);
    const Matrix block = {{scratch.data(), to.tile.column_stride, to.tile.row_stride}, to.dtype};
    for (int64_t channel = 0; channel < channels; channel += step) {
      const int64_t count = std::min(step, channels - channel);
      filters_at(channel, 0, size).copy_to(block, {width, count * taps});
      for (int64_t tap = 0; tap < taps; ++tap) {
        Matrix rows = block.from(tap, 0);
        rows.tile.row_stride *= taps;
        rows.copy_to(to.from(tap * channels + channel, 0), {width, count});
      }
    }
    return;
  }
  for (int64_t tap = 0; tap < taps; ++tap) {
    for (int64_t channel = 0; channel < channels; channel += kBlockRows) {
      filters_at(channel, tap, weight.channel_stride)
          .copy_to(to.from(tap * channels + channel, 0),
                   {width, std::min(kBlockRows, channels - channel)});
    }
  }
}

void pack_by_distance(const WeightFormat& format, char* to, const Images& weight) {
  const int64_t size = format.sum_size();
  sort_taps({Tile::packed(to, weight.count, size), format.sums}, weight, 0, weight.count);
  // From [channel, filter] to [distance, filter], which swaps the numbers of a column in pairs.
  for (int64_t tap = 0; weight.channels > 1 && tap < weight.height * weight.width; ++tap) {
    float* rows = reinterpret_cast<float*>(to) + tap * weight.channels * weight.count;
    for (int64_t channel = 0; channel < weight.channels; ++channel) {
      for (int64_t f = 0; f < weight.count; ++f) {
        const int64_t distance = (f ^ channel) & (weight.channels - 1);
        if (channel < distance)
          std::swap(rows[channel * weight.count + f], rows[distance * weight.count + f]);
      }
    }
  }
}

/// The values of a kernel of 3 taps, as a polynomial, at the points of
/// winograd_loops.cpp. Each is divided by the product of its point's distances from
/// the other finite ones.
class KernelTransform {
 public:
  explicit KernelTransform(int64_t side) : size_(side + 2) {
    const double near = side == 2 ? 1 : kWinogradNear;
    const double points[] = {0, near, -near, kWinogradFar, -kWinogradFar};
    for (int64_t i = 0; i < size_ - 1; ++i) {
      double factor = 1;
      for (int64_t j = 0; j < size_ - 1; ++j) factor /= i == j ? 1 : points[i] - points[j];
      for (int64_t tap = 0; tap < 3; ++tap, factor *= points[i]) factors_[i][tap] = factor;
    }
    factors_[size_ - 1][2] = 1;
  }

  /// Turns [tap, count] into [point, count]. The points go column by column.
  void operator()(float* __restrict points, const float* __restrict taps, int64_t count) const {
    constexpr int64_t kStep = 64;
    for (int64_t first = 0; first < count; first += kStep) {
      const int64_t length = std::min(kStep, count - first);
      for (int64_t x = 0; x < size_; ++x) {
        double column[3][kStep];
        for (int64_t row = 0; row < 3; ++row) {
          const float* from = taps + 3 * row * count + first;
          for (int64_t i = 0; i < length; ++i)
            column[row][i] = evaluate(x, from[i], from[count + i], from[2 * count + i]);
        }
        for (int64_t y = 0; y < size_; ++y) {
          float* to = points + (x * size_ + y) * count + first;
          for (int64_t i = 0; i < length; ++i)
            to[i] = static_cast<float>(evaluate(y, column[0][i], column[1][i], column[2][i]));
        }
      }
    }
  }

 private:
  double evaluate(int64_t point, double a, double b, double c) const {
    return factors_[point][0] * a + factors_[point][1] * b + factors_[point][2] * c;
  }

  int64_t size_;
  double factors_[6][3] = {};
};

}  // namespace

void pack_filters(const WeightFormat& format, char* to, const Images& weight, int64_t groups) {
  const int64_t depth = weight.channels * weight.height * weight.width;
  const int64_t filter_bytes = depth * format.weight_size();
  std::fill_n(to + weight.count * filter_bytes, kPackedSlack * format.weight_size(), 0);
  if (weight.count == 0 || depth == 0) return;
  if (is_depthwise(format, weight.channels * groups, weight.count, groups))
    return pack_by_distance(format, to, weight);

  const Panels panels = format.loops().cut(weight.count / groups);
  const auto pack_panel = [&](int64_t group, int64_t index) {
    const int64_t first = group * panels.columns + panels.start(index);
    const int64_t width = panels.width(index);
    const auto size = static_cast<int64_t>(elementSize(weight.dtype));
    // In the dtype that it holds, a panel is a matrix like any other.
    const bool is_plain = weight.dtype == format.held;
    const Scratch<char> scratch(is_plain ? 0 : depth * width * size);
    char* panel = to + first * filter_bytes;
    const Matrix sorted = {Tile::packed(is_plain ? panel : scratch.data(), width, size),
                           weight.dtype};
    sort_taps(sorted, weight, first, width);
    if (!is_plain) format.pack(format, panel, panels.part(index, index + 1), sorted, depth);
  };
  parallel_for(0, groups * panels.count, divide_up(kGrainElements, depth * panels.width(0)),
               [&](int64_t task, int64_t end) {
                 for (; task < end; ++task) pack_panel(task / panels.count, task % panels.count);
               });
}

void transform_filters(float* points, const float* packed, int64_t filters, int64_t channels,
                       int64_t side) {
  const int64_t depth = channels * (side + 2) * (side + 2);
  std::fill_n(points + filters * depth, kPackedSlack, 0.0F);
  if (filters == 0) return;
  const KernelTransform transform(side);
  const Panels panels = WeightFormat::of(kFloat).loops().cut(filters);
  parallel_for(0, panels.count, divide_up(kGrainElements, depth * panels.width(0)),
               [&](int64_t begin, int64_t end) {
                 for (int64_t panel = begin; panel < end; ++panel) {
                   const int64_t first = panels.start(panel);
                   transform(points + first * depth, packed + first * 9 * channels,
                             channels * panels.width(panel));
                 }
               });
}

}  // namespace at::inline mini::detail
