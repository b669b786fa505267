#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/adaptive_max_pool2d.h>
#include <aten_mini/native/adaptive_max_pool3d.h>
#include <aten_mini/native/fractional_max_pool2d.h>
#include <aten_mini/native/fractional_max_pool3d.h>
#include <aten_mini/native/max_pool2d.h>
#include <aten_mini/native/max_pool2d_with_indices.h>
#include <aten_mini/native/max_pool3d.h>
#include <aten_mini/native/max_pool3d_with_indices.h>
#include <aten_mini/ops/convolution/pooled_inputs.h>
#include <aten_mini/ops/reduce_formulas.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

enum class Placement : uint8_t { Sliding, Adaptive, Fractional };

template <class T>
struct WindowMaximum {
  /// The first of equal elements wins, and the last NaN.
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    const PooledInputs slices = inputs_along(at, 0, windows.z, self.sizes.z, out.sizes.z, at.z);
    const PooledInputs rows = inputs_along(at, 1, windows.y, self.sizes.y, out.sizes.y, at.y);
    const PooledInputs columns =
        inputs_along(at, columns_sample, windows.x, self.sizes.x, out.sizes.x, at.x);
    T best = formula::end_of_range<T, false>();
    int64_t found = -1;
    for (int64_t z = slices.begin; z < slices.end; z += slices.step) {
      for (int64_t y = rows.begin; y < rows.end; y += rows.step) {
        AT_NO_UNROLL
        for (int64_t x = columns.begin; x < columns.end; x += columns.step) {
          const T value = self.get<T>({at.image, at.channel, z, y, x});
          if (value > best || formula::is_nan(value) || found < 0) {
            best = value;
            found = (z * self.sizes.y + y) * self.sizes.x + x;
          }
        }
      }
    }
    out.set(at, best);
    if (indices.is_defined()) write<int64_t>(indices.address(at), found < 0 ? 0 : found);
  }

  /// `sample` says which of the channel's random samples places a fractional window.
  AT_HOST_DEVICE PooledInputs inputs_along(const Voxel& at, int64_t sample, const Window& window,
                                           int64_t inputs, int64_t outputs, int64_t output) const {
    if (placement == Placement::Sliding) return sliding_inputs(window, inputs, output);
    if constexpr (std::is_floating_point_v<T>) {
      if (placement == Placement::Fractional) {
        const T shift = samples.get<T>({at.image, at.channel, 0, 0, sample});
        return fractional_inputs(window.size, shift, inputs, outputs, output);
      }
    }
    return adaptive_inputs(inputs, outputs, output);
  }

  VolumeView self;
  VolumeView out;
  VolumeView indices;
  VolumeView samples;
  Windows windows;
  Placement placement;
  int64_t columns_sample;
};

/// `indices` may be undefined.
void pool(Placement placement, const Windows& windows, int64_t dims, const TensorBase& self,
          const TensorBase& out, const TensorBase& indices, const TensorBase& samples = {}) {
  if (out.numel() == 0) return;
  for (int64_t d = -dims; d < 0 && placement == Placement::Adaptive; ++d)
    checked_mul(self.size(d), out.size(d));
  const auto run = [&]<class T>() {
    const ScalarType compute = dtype_of<T>;
    launch_voxels(WindowMaximum<T>{{self, dims, compute},
                                   {out, dims, compute},
                                   {indices, dims, kLong},
                                   {samples, 1, compute},
                                   windows,
                                   placement,
                                   dims == 3 ? 2 : 0},
                  out.device());
  };
  if (!self.is_floating_point()) return run.operator()<int64_t>();
  visit_dtype<kFloatOrDouble>(compute_dtype(self.dtype()), run);
}

Windows fractional_windows(IntArrayRef kernel_size) {
  const size_t dims = kernel_size.size();
  return {{kernel_size[dims - 2]}, {kernel_size[dims - 1]}, {dims == 3 ? kernel_size[0] : 1}};
}

}  // namespace

void max_pool2d_cuda::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, IntArrayRef dilation, bool /*ceil_mode*/,
                           const TensorBase& out) const {
  pool(Placement::Sliding, pooling_windows(kernel_size, stride, padding, dilation), 2, self, out,
       {});
}

void max_pool2d_with_indices_cuda::impl(const TensorBase& self, IntArrayRef kernel_size,
                                        IntArrayRef stride, IntArrayRef padding,
                                        IntArrayRef dilation, bool /*ceil_mode*/,
                                        const TensorBase& out, const TensorBase& indices) const {
  pool(Placement::Sliding, pooling_windows(kernel_size, stride, padding, dilation), 2, self, out,
       indices);
}

void max_pool3d_cuda::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, IntArrayRef dilation, bool /*ceil_mode*/,
                           const TensorBase& out) const {
  pool(Placement::Sliding, pooling_windows(kernel_size, stride, padding, dilation, 3), 3, self, out,
       {});
}

void max_pool3d_with_indices_cuda::impl(const TensorBase& self, IntArrayRef kernel_size,
                                        IntArrayRef stride, IntArrayRef padding,
                                        IntArrayRef dilation, bool /*ceil_mode*/,
                                        const TensorBase& out, const TensorBase& indices) const {
  pool(Placement::Sliding, pooling_windows(kernel_size, stride, padding, dilation, 3), 3, self, out,
       indices);
}

void adaptive_max_pool2d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    const TensorBase& out, const TensorBase& indices) const {
  pool(Placement::Adaptive, {}, 2, self, out, indices);
}

void adaptive_max_pool3d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    const TensorBase& out, const TensorBase& indices) const {
  pool(Placement::Adaptive, {}, 3, self, out, indices);
}

void fractional_max_pool2d_cuda::impl(const TensorBase& self, IntArrayRef kernel_size,
                                      IntArrayRef /*output_size*/, const TensorBase& random_samples,
                                      const TensorBase& output, const TensorBase& indices) const {
  pool(Placement::Fractional, fractional_windows(kernel_size), 2, self, output, indices,
       random_samples);
}

void fractional_max_pool3d_cuda::impl(const TensorBase& self, IntArrayRef kernel_size,
                                      IntArrayRef /*output_size*/, const TensorBase& random_samples,
                                      const TensorBase& output, const TensorBase& indices) const {
  pool(Placement::Fractional, fractional_windows(kernel_size), 3, self, output, indices,
       random_samples);
}

}  // namespace at::inline mini::native
