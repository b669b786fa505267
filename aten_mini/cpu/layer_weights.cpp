#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/layer.h>
#include <aten_mini/cpu/tile_grid.h>

namespace at::inline mini::detail {
namespace {

/// The channels that are transposed at once, times the taps, fit the first-level cache.
constexpr int64_t kBlockRows = 96;

Tile tile_at(float* data, int64_t column_stride, int64_t row_stride) {
  return {reinterpret_cast<char*>(data), column_stride * 4, row_stride * 4};
}

/// Writes `width` filters, from `first` on, as [tap, channel, filter].
void pack_taps(float* panel, const Images& weight, int64_t first, int64_t width) {
  const int64_t channels = weight.channels;
  const int64_t taps = weight.height * weight.width;
  const bool has_dense_taps = weight.x_stride == 1 && weight.y_stride == weight.width;
  if (taps > 1 && has_dense_taps && weight.channel_stride == taps) {
    // Only whole filters are dense, so they are transposed first and their rows sorted after.
    const int64_t step = divide_up(kBlockRows, taps);
    const Scratch<float> block(step * taps * width);
    for (int64_t channel = 0; channel < channels; channel += step) {
      const int64_t count = std::min(step, channels - channel);
      copy_tile(tile_at(block.data(), 1, width),
                tile_at(weight.at(first, channel, 0, 0), weight.image_stride, 1),
                {width, count * taps}, 4);
      for (int64_t tap = 0; tap < taps; ++tap) {
        copy_tile(tile_at(panel + (tap * channels + channel) * width, 1, width),
                  tile_at(block.data() + tap * width, 1, taps * width), {width, count}, 4);
      }
    }
    return;
  }
  for (int64_t tap = 0; tap < taps; ++tap) {
    for (int64_t channel = 0; channel < channels; channel += kBlockRows) {
      copy_tile(tile_at(panel + (tap * channels + channel) * width, 1, width),
                tile_at(weight.at(first, channel, tap / weight.width, tap % weight.width),
                        weight.image_stride, weight.channel_stride),
                {width, std::min(kBlockRows, channels - channel)}, 4);
    }
  }
}

void pack_by_distance(float* packed, const Images& weight) {
  if (weight.channels == 1) return pack_taps(packed, weight, 0, weight.count);
  for (int64_t y = 0; y < weight.height; ++y) {
    for (int64_t x = 0; x < weight.width; ++x) {
      for (int64_t distance = 0; distance < weight.channels; ++distance) {
        for (int64_t f = 0; f < weight.count; ++f)
          *packed++ = *weight.at(f, (f ^ distance) & (weight.channels - 1), y, x);
      }
    }
  }
}

/// The values of a kernel of 3 taps, as a polynomial, at the points of cpu/loops/winograd.cpp. Each
/// is divided by the product of its point's distances from the other finite ones.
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

void pack_weights(float* packed, const Images& weight, int64_t groups) {
  const int64_t depth = weight.channels * weight.height * weight.width;
  std::fill_n(packed + weight.count * depth, kPackedSlack, 0.0F);
  if (weight.count == 0 || depth == 0) return;
  if (is_depthwise(weight.channels * groups, weight.count, groups))
    return pack_by_distance(packed, weight);

  const Panels panels = product_loops().cut(weight.count / groups);
  parallel_for(0, groups * panels.count, divide_up(kGrainElements, depth * panels.width(0)),
               [&](int64_t begin, int64_t end) {
                 for (int64_t task = begin; task < end; ++task) {
                   const int64_t first =
                       task / panels.count * panels.filters + panels.start(task % panels.count);
                   pack_taps(packed + first * depth, weight, first,
                             panels.width(task % panels.count));
                 }
               });
}

void transform_weights(float* points, const float* packed, int64_t filters, int64_t channels,
                       int64_t side) {
  const int64_t depth = channels * (side + 2) * (side + 2);
  std::fill_n(points + filters * depth, kPackedSlack, 0.0F);
  if (filters == 0) return;
  const KernelTransform transform(side);
  const Panels panels = product_loops().cut(filters);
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
