#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/affine_grid_generator.h>
#include <aten_mini/native/grid_sampler_2d.h>
#include <aten_mini/native/grid_sampler_3d.h>
#include <aten_mini/ops/upsample/grid_axis.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// A view of a grid with the coordinates of each point as its channels.
TensorBase as_channels(const TensorBase& grid) {
  DimVector sizes(grid.sizes().slice(0, grid.sizes().size() - 1));
  DimVector strides(grid.strides().slice(0, sizes.size()));
  sizes.insert(1, grid.size(-1));
  strides.insert(1, grid.stride(-1));
  return make_view(grid, sizes, strides, grid.storage_offset());
}

template <class T>
struct SampleGrid {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    const bool has_depth = grid.sizes.channel == 3;
    const T x = grid.get<T>({at.image, 0, at.z, at.y, at.x});
    const T y = grid.get<T>({at.image, 1, at.z, at.y, at.x});
    const T z = has_depth ? grid.get<T>({at.image, 2, at.z, at.y, at.x}) : 0;
    // The middle of an image's depth lies on its only slice.
    if (interpolation == GridInterpolation::Cubic) {
      out.set(at, input.add_pixels(T(0), at, rows.cubic(y), columns.cubic(x), T(1)));
    } else if (interpolation == GridInterpolation::Linear) {
      out.set(at, sum(at, slices.linear(z), rows.linear(y), columns.linear(x)));
    } else {
      out.set(at, sum(at, slices.nearest(z), rows.nearest(y), columns.nearest(x)));
    }
  }

  template <int N>
  AT_HOST_DEVICE T sum(Voxel at, const AxisTaps<T, N>& z, const AxisTaps<T, N>& y,
                       const AxisTaps<T, N>& x) const {
    T total = 0;
    AT_NO_UNROLL
    for (int i = 0; i < z.count; ++i) {
      at.z = z.positions[i];
      total = input.add_pixels(total, at, y, x, z.weights[i]);
    }
    return total;
  }

  VolumeView input;
  VolumeView grid;
  VolumeView out;
  GridAxis<T> slices;
  GridAxis<T> rows;
  GridAxis<T> columns;
  GridInterpolation interpolation;
};

void sample_grid(const TensorBase& input, const TensorBase& grid, int64_t interpolation_mode,
                 int64_t padding_mode, bool align_corners, const TensorBase& out) {
  if (out.numel() == 0) return;
  const GridModes modes = {static_cast<GridInterpolation>(interpolation_mode),
                           static_cast<GridPadding>(padding_mode), align_corners};
  const int64_t dims = grid.size(-1);
  visit_dtype<kFloatOrDouble>(compute_dtype(out.dtype()), [&]<class T>() {
    const VolumeView from(input, dims, dtype_of<T>);
    launch_voxels(SampleGrid<T>{from,
                                {as_channels(grid), dims, dtype_of<T>},
                                {out, dims, dtype_of<T>},
                                {from.sizes.z, modes},
                                {from.sizes.y, modes},
                                {from.sizes.x, modes},
                                modes.interpolation},
                  out.device());
  });
}

template <class T>
struct AffineGrid {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    const int64_t dims = out.sizes.channel;
    const auto factor = [&](int64_t column) {
      return theta.get<T>({at.image, at.channel, 0, 0, column});
    };
    const T x = grid_coordinate<T>(at.x, out.sizes.x, align_corners);
    const T y = grid_coordinate<T>(at.y, out.sizes.y, align_corners);
    const T z = grid_coordinate<T>(at.z, out.sizes.z, align_corners);
    out.set(at, factor(0) * x + (factor(1) * y + (dims == 3 ? factor(2) * z : 0) + factor(dims)));
  }

  VolumeView theta;
  VolumeView out;
  bool align_corners;
};

}  // namespace

void grid_sampler_2d_cuda::impl(const TensorBase& input, const TensorBase& grid,
                                int64_t interpolation_mode, int64_t padding_mode,
                                bool align_corners, const TensorBase& out) const {
  sample_grid(input, grid, interpolation_mode, padding_mode, align_corners, out);
}

void grid_sampler_3d_cuda::impl(const TensorBase& input, const TensorBase& grid,
                                int64_t interpolation_mode, int64_t padding_mode,
                                bool align_corners, const TensorBase& out) const {
  sample_grid(input, grid, interpolation_mode, padding_mode, align_corners, out);
}

void affine_grid_generator_cuda::impl(const TensorBase& theta, IntArrayRef /*size*/,
                                      bool align_corners, const TensorBase& out) const {
  if (out.numel() == 0) return;
  visit_dtype<kFloatOrDouble>(compute_dtype(out.dtype()), [&]<class T>() {
    launch_voxels(
        AffineGrid<T>{
            {theta, 1, dtype_of<T>}, {as_channels(out), out.dim() - 2, dtype_of<T>}, align_corners},
        out.device());
  });
}

}  // namespace at::inline mini::native
