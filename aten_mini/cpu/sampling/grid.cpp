#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/sampling/sampler.h>
#include <aten_mini/cpu/stencil/cubic.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/affine_grid_generator.h>
#include <aten_mini/native/grid_sampler_2d.h>
#include <aten_mini/native/grid_sampler_3d.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

// In the order of `interpolation_mode` and `padding_mode`.
enum class Interpolation : uint8_t { Linear, Nearest, Cubic };
enum class Padding : uint8_t { Zeros, Border, Reflection };

struct Modes {
  Interpolation interpolation;
  Padding padding;
  bool align_corners;
};

/// From a grid's coordinate, where -1 and 1 are the edges, to the positions along one dimension.
template <class T>
class GridAxis {
 public:
  GridAxis(int64_t size, Modes modes)
      : size_(size),
        padding_(modes.padding),
        last_(static_cast<T>(size - 1)),
        margin_(modes.align_corners ? 0 : 0.5),
        span_(last_ + 2 * margin_) {}

  AT_INLINE AxisTaps<T, 2> linear(T coordinate) const {
    return linear_taps(padded(position(coordinate)), size_);
  }

  AT_INLINE AxisTaps<T, 1> nearest(T coordinate) const {
    const T x = padded(position(coordinate));
    const int64_t below = floor_of(x);
    const T fraction = x - static_cast<T>(below);
    AxisTaps<T, 1> taps;
    taps.add(below + (fraction > T(0.5) || (fraction == T(0.5) && below % 2 != 0) ? 1 : 0), 1,
             size_);
    return taps;
  }

  /// Here each tap is padded, and not the point.
  AT_INLINE AxisTaps<T, 4> cubic(T coordinate) const {
    const T x = position(coordinate);
    const T whole = __builtin_fabs(x) < T(0x1p30) ? static_cast<T>(floor_near(x)) : x;
    const T fraction = x - whole;
    const T distances[] = {1 + fraction, fraction, 1 - fraction, 2 - fraction};
    AxisTaps<T, 4> taps;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i)
      taps.add(floor_of(padded(whole + static_cast<T>(i - 1))), cubic_weight(distances[i]), size_);
    return taps;
  }

 private:
  static AT_INLINE int32_t floor_near(T x) {
    const auto whole = static_cast<int32_t>(x);
    return whole - (static_cast<T>(whole) > x ? 1 : 0);
  }

  AT_INLINE T position(T coordinate) const { return (coordinate + 1) * (span_ / 2) - margin_; }

  AT_INLINE T padded(T x) const {
    if (padding_ == Padding::Zeros) return x;
    if (padding_ == Padding::Reflection) {
      T distance = std::abs(x + margin_);
      if (distance > 2 * span_) distance = static_cast<T>(__builtin_fmod(distance, 2 * span_));
      x = std::min(distance, 2 * span_ - distance) - margin_;
    }
    return x > 0 ? std::min(x, last_) : 0;
  }

  int64_t size_;
  Padding padding_;
  T last_;
  /// How far the edges lie beyond the outer positions, and from one another.
  T margin_;
  T span_;
};

template <class T>
void sample_points(const TensorBase& images, const T* grid, Modes modes, int64_t image,
                   Range points, const TensorBase& out) {
  const int64_t channels = images.size(1);
  const int64_t height = images.size(-2);
  const int64_t width = images.size(-1);
  const GridAxis<T> x(width, modes);
  const GridAxis<T> y(height, modes);
  const GridAxis<T> z(images.size(-3), modes);
  const int64_t size = out.element_size();
  const Matrix to = {
      {out.raw_data() + (image * out.stride(0) + points.begin) * size, out.stride(1) * size, size},
      out.dtype()};
  const Sampler<T> sampler(channels, channels, 16);
  const auto run = [&](int64_t dims, auto find) {
    const T* point = grid + (points.begin - 1) * dims;
    sampler.run(elements_of<T>(images) + image * images.stride(0), points.size(), to,
                [=, &point](WeightedPixel<T>* pixels)
                    AT_INLINE_LAMBDA { return find(pixels, point += dims); });
  };
  if (images.dim() == 5) {
    return run(3, [=](WeightedPixel<T>* pixels, const T* point) AT_INLINE_LAMBDA {
      const auto add_slices = [&](auto slices, auto rows, auto columns) AT_INLINE_LAMBDA {
        for (int i = 0; i < slices.count; ++i)
          pixels =
              cross(pixels, rows, columns, width, slices.weights[i], slices.positions[i] * height);
        return pixels;
      };
      return modes.interpolation == Interpolation::Linear
                 ? add_slices(z.linear(point[2]), y.linear(point[1]), x.linear(point[0]))
                 : add_slices(z.nearest(point[2]), y.nearest(point[1]), x.nearest(point[0]));
    });
  }
  run(2, [=](WeightedPixel<T>* pixels, const T* point) AT_INLINE_LAMBDA {
    switch (modes.interpolation) {
      case Interpolation::Linear:
        return cross(pixels, y.linear(point[1]), x.linear(point[0]), width);
      case Interpolation::Nearest:
        return cross(pixels, y.nearest(point[1]), x.nearest(point[0]), width);
      default: return cross(pixels, y.cubic(point[1]), x.cubic(point[0]), width);
    }
  });
}

void sample(const TensorBase& input, const TensorBase& grid, int64_t interpolation_mode,
            int64_t padding_mode, bool align_corners, const TensorBase& out) {
  if (out.numel() == 0) return;
  const Modes modes = {static_cast<Interpolation>(interpolation_mode),
                       static_cast<Padding>(padding_mode), align_corners};
  const TensorBase images = with_dense_pixels(input);
  const TensorBase coordinates = dense_as(grid, images.dtype());
  const int64_t each = checked_numel(out.sizes().slice(2));
  parallel_for(
      0, out.size(0) * each, kGrainElements / (out.size(1) + 8), [&](int64_t begin, int64_t end) {
        for (int64_t image = begin / each; image * each < end; ++image) {
          const Range points = {std::max<int64_t>(begin - image * each, 0),
                                std::min(end - image * each, each)};
          visit_real(images.dtype(), [&]<class T>() {
            sample_points(images, elements_of<T>(coordinates) + image * each * grid.size(-1), modes,
                          image, points, out);
          });
        }
      });
}

/// The coordinate of position `i` of `size`.
template <class T>
T coordinate_of(int64_t i, int64_t size, bool align_corners) {
  if (size == 1) return 0;
  return static_cast<T>(static_cast<double>(2 * i + 1 - size) /
                        static_cast<double>(size - (align_corners ? 1 : 0)));
}

template <class T, int Dims>
void fill_affine_rows(const T* thetas, Range rows, bool align_corners, const TensorBase& out) {
  const int64_t width = out.size(-2);
  const int64_t height = out.size(-3);
  const int64_t depth = Dims == 3 ? out.size(1) : 1;
  const Scratch<T> columns(width);
  for (int64_t x = 0; x < width; ++x) columns[x] = coordinate_of<T>(x, width, align_corners);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const T* theta = thetas + row / height / depth * Dims * (Dims + 1);
    const T y = coordinate_of<T>(row % height, height, align_corners);
    const T z = coordinate_of<T>(row / height % depth, depth, align_corners);
    T slopes[Dims];
    T starts[Dims];
    for (int d = 0; d < Dims; ++d, theta += Dims + 1) {
      slopes[d] = theta[0];
      starts[d] = theta[1] * y + (Dims == 3 ? theta[2] * z : 0) + theta[Dims];
    }
    T* to = elements_of<T>(out) + row * width * Dims;
    for (int64_t x = 0; x < width; ++x) {
#pragma GCC unroll 3
      for (int d = 0; d < Dims; ++d) to[x * Dims + d] = slopes[d] * columns[x] + starts[d];
    }
  }
}

}  // namespace

void grid_sampler_2d_cpu::impl(const TensorBase& input, const TensorBase& grid,
                               int64_t interpolation_mode, int64_t padding_mode, bool align_corners,
                               const TensorBase& out) const {
  sample(input, grid, interpolation_mode, padding_mode, align_corners, out);
}

void grid_sampler_3d_cpu::impl(const TensorBase& input, const TensorBase& grid,
                               int64_t interpolation_mode, int64_t padding_mode, bool align_corners,
                               const TensorBase& out) const {
  sample(input, grid, interpolation_mode, padding_mode, align_corners, out);
}

void affine_grid_generator_cpu::impl(const TensorBase& theta, IntArrayRef /*size*/,
                                     bool align_corners, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const ScalarType dtype = compute_dtype(out.dtype());
  const TensorBase thetas = dense_as(theta, dtype);
  const TensorBase grid = out.dtype() == dtype ? out : scratch_tensor(out.sizes(), dtype);
  const int64_t row_size = out.size(-2) * out.size(-1);
  parallel_for(
      0, out.numel() / row_size, kGrainElements / row_size, [&](int64_t begin, int64_t end) {
        visit_real(dtype, [&]<class T>() {
          (out.dim() == 4 ? fill_affine_rows<T, 2> : fill_affine_rows<T, 3>)(elements_of<T>(thetas),
                                                                             {begin, end},
                                                                             align_corners, grid);
        });
      });
  cpu::copy(out, grid);
}

}  // namespace at::inline mini::native
