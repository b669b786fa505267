#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/sampling/sampler.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/affine_grid_generator.h>
#include <aten_mini/native/grid_sampler_2d.h>
#include <aten_mini/native/grid_sampler_3d.h>
#include <aten_mini/ops/upsample/grid_axis.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

template <class T>
void sample_points(const TensorBase& images, const T* grid, GridModes modes, int64_t image,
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
      return modes.interpolation == GridInterpolation::Linear
                 ? add_slices(z.linear(point[2]), y.linear(point[1]), x.linear(point[0]))
                 : add_slices(z.nearest(point[2]), y.nearest(point[1]), x.nearest(point[0]));
    });
  }
  run(2, [=](WeightedPixel<T>* pixels, const T* point) AT_INLINE_LAMBDA {
    switch (modes.interpolation) {
      case GridInterpolation::Linear:
        return cross(pixels, y.linear(point[1]), x.linear(point[0]), width);
      case GridInterpolation::Nearest:
        return cross(pixels, y.nearest(point[1]), x.nearest(point[0]), width);
      default: return cross(pixels, y.cubic(point[1]), x.cubic(point[0]), width);
    }
  });
}

void sample(const TensorBase& input, const TensorBase& grid, int64_t interpolation_mode,
            int64_t padding_mode, bool align_corners, const TensorBase& out) {
  if (out.numel() == 0) return;
  const GridModes modes = {static_cast<GridInterpolation>(interpolation_mode),
                           static_cast<GridPadding>(padding_mode), align_corners};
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

template <class T, int Dims>
void fill_affine_rows(const T* thetas, Range rows, bool align_corners, const TensorBase& out) {
  const int64_t width = out.size(-2);
  const int64_t height = out.size(-3);
  const int64_t depth = Dims == 3 ? out.size(1) : 1;
  const Scratch<T> columns(width);
  for (int64_t x = 0; x < width; ++x) columns[x] = grid_coordinate<T>(x, width, align_corners);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const T* theta = thetas + row / height / depth * Dims * (Dims + 1);
    const T y = grid_coordinate<T>(row % height, height, align_corners);
    const T z = grid_coordinate<T>(row / height % depth, depth, align_corners);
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
