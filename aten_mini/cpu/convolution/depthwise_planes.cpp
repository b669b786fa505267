// Convolution of planes with few filters in a group, by the depthwise loop. A band of each input
// plane is padded and split by the stride into phases. Each tap then reads one phase at a constant
// distance from the output, so that the whole band is a single line.

#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// The elements of a band's inputs, if it has more than the fewest rows.
constexpr int64_t kBandElements = 6 << 10;
constexpr int64_t kFewestRows = 4;

template <class T>
class Bands {
 public:
  Bands(const Images& input, const native::Windows& windows, int64_t groups, const Images& out)
      : input_(input),
        out_(out),
        y_(windows.y),
        x_(windows.x),
        channels_(input.channels / groups),
        filters_(out.channels / groups),
        pitch_(out.width + (x_.span() - 1) / x_.stride),
        phases_(channels_ * y_.stride * x_.stride),
        rows_(divide_up(
            out.height,
            divide_up(out.height, std::max(kBandElements / (phases_ * pitch_), kFewestRows)))),
        phase_rows_(rows_ + (y_.span() - 1) / y_.stride) {}

  void run(const T* weights, const T* bias) const {
    const int64_t groups = out_.channels / filters_;
    const int64_t planes = out_.count * groups;
    const int64_t depth = channels_ * y_.size * x_.size;
    const int64_t grain = divide_up(4 * kGrainElements, rows_ * pitch_ * depth * filters_);
    const DepthwiseLoop loop = depthwise_loops().planar[std::is_same_v<T, double> ? 1 : 0];
    parallel_for(0, divide_up(out_.height, rows_) * planes, grain, [&](int64_t begin, int64_t end) {
      const int64_t size = phases_ * phase_rows_ * pitch_ + pitch_ + kPlanarStep;
      const Scratch<T> phases(size);
      const Scratch<T> line(rows_ * pitch_ + kPlanarStep);
      const Scratch<const char*> taps(depth);
      find_taps(taps.data(), phases.data());
      T biases[kHostAlignment / kSize];
      const Epilogue epilogue = {.out = reinterpret_cast<char*>(line.data()),
                                 .bias = reinterpret_cast<char*>(biases)};
      for (int64_t task = begin; task < end; ++task) {
        const int64_t top = task / planes * rows_;
        const int64_t plane = task % planes;
        const int64_t image = plane / groups;
        const int64_t group = plane % groups;
        // Bands at one height have their padding in the same places.
        if (task == begin || plane == 0) std::fill_n(phases.data(), size, T(0));
        split(phases.data(), image, group, top);
        const int64_t rows = std::min(rows_, out_.height - top);
        for (int64_t f = group * filters_; f < (group + 1) * filters_; ++f) {
          std::fill_n(biases, std::size(biases), bias != nullptr ? bias[f] : 0);
          loop({1, rows * pitch_, 0, 1, 1, taps.data(), 0, 1, depth,
                reinterpret_cast<const char*>(weights + f * depth), epilogue});
          Matrix{Tile::packed(line.data(), pitch_, kSize), kDtype}.copy_to(
              {{out_.at(image, f, top, 0), out_.x_stride, out_.y_stride}, out_.dtype},
              {out_.width, rows});
        }
      }
    });
  }

 private:
  static constexpr int64_t kSize = sizeof(T);
  static constexpr ScalarType kDtype = dtype_of<T>;

  int64_t phase_at(int64_t channel, int64_t y, int64_t x) const {
    return ((channel * y_.stride + y) * x_.stride + x) * phase_rows_ * pitch_;
  }

  void find_taps(const char** table, const T* phases) const {
    const int64_t count = y_.size * x_.size;
    for (int64_t tap = 0; tap < count; ++tap) {
      const int64_t y = tap / x_.size * y_.dilation;
      const int64_t x = tap % x_.size * x_.dilation;
      const T* first = phases + y / y_.stride * pitch_ + x / x_.stride;
      for (int64_t channel = 0; channel < channels_; ++channel) {
        table[channel * count + tap] =
            reinterpret_cast<const char*>(first + phase_at(channel, y % y_.stride, x % x_.stride));
      }
    }
  }

  void split(T* phases, int64_t image, int64_t group, int64_t top) const {
    for (int64_t y = 0; y < y_.stride; ++y) {
      const Reach down({1, y_.stride, y_.padding, 1}, y, top, top + phase_rows_, 0, input_.height);
      for (int64_t x = 0; x < x_.stride && down.count > 0; ++x) {
        const Reach across({1, x_.stride, x_.padding, 1}, x, 0, pitch_, 0, input_.width);
        for (int64_t channel = 0; channel < channels_ && across.count > 0; ++channel) {
          T* to = phases + phase_at(channel, y, x) + (down.place - top) * pitch_ + across.place;
          const Tile from = {
              input_.at(image, group * channels_ + channel, down.position, across.position),
              input_.x_stride * x_.stride, input_.y_stride * y_.stride};
          Matrix{from, input_.dtype}.copy_to({Tile::packed(to, pitch_, kSize), kDtype},
                                             {across.count, down.count});
        }
      }
    }
  }

  Images input_;
  Images out_;
  native::Window y_;
  native::Window x_;
  /// In each group.
  int64_t channels_;
  int64_t filters_;
  /// The length of a row, in the phases and in the line of outputs.
  int64_t pitch_;
  int64_t phases_;
  /// Of a band's outputs, and of each of its phases.
  int64_t rows_;
  int64_t phase_rows_;
};

}  // namespace

bool suits_planes(const native::Windows& windows, int64_t groups, const TensorBase& out) {
  const auto is_compact = [](const native::Window& window) {
    return window.stride <= 2 && window.span() <= 64;
  };
  return out.is_floating_point() && out.is_contiguous() && out.size(1) <= 8 * groups &&
         out.size(2) * out.size(3) >= 32 && windows.y.size * windows.x.size > 1 &&
         is_compact(windows.y) && is_compact(windows.x);
}

void convolve_planes(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                     const native::Windows& windows, int64_t groups, const TensorBase& out) {
  visit_real(out.dtype(), [&]<class T>() {
    const TensorBase weights = dense_as(weight, dtype_of<T>);
    const TensorBase biases = dense_as(bias, dtype_of<T>);
    Bands<T>(Images::of(input), windows, groups, Images::of(out))
        .run(elements_of<T>(weights), elements_of<T>(biases));
  });
}

}  // namespace at::inline mini::detail
