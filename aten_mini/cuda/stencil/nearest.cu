#include <aten_mini/cuda/arrange/move.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/_upsample_nearest_exact1d.h>
#include <aten_mini/native/_upsample_nearest_exact2d.h>
#include <aten_mini/native/_upsample_nearest_exact3d.h>
#include <aten_mini/native/upsample_nearest2d.h>
#include <aten_mini/native/upsample_nearest3d.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

struct TakeNearest {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    move_or_clear(out.address(at),
                  self.address({at.image, at.channel, slice(at.z), row(at.y), column(at.x)}),
                  element_size);
  }

  VolumeView self;
  VolumeView out;
  NearestIndex slice;
  NearestIndex row;
  NearestIndex column;
  int64_t element_size;
};

/// `scales` are those of the depth, the height and the width.
void resample(const TensorBase& self, const std::optional<double> (&scales)[3], bool by_centre,
              const TensorBase& out) {
  if (out.numel() == 0) return;
  const ScalarType dtype = self.dtype();
  const VolumeView from(self, self.dim() - 2, dtype);
  const VolumeView to(out, self.dim() - 2, dtype);
  const auto index = [&](int64_t inputs, int64_t outputs, std::optional<double> scale) {
    return NearestIndex(upsample_step(inputs, outputs, scale, dtype), inputs, dtype, by_centre);
  };
  launch_voxels(TakeNearest{from, to, index(from.sizes.z, to.sizes.z, scales[0]),
                            index(from.sizes.y, to.sizes.y, scales[1]),
                            index(from.sizes.x, to.sizes.x, scales[2]), out.element_size()},
                out.device());
}

}  // namespace

void upsample_nearest2d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   std::optional<double> scales_h, std::optional<double> scales_w,
                                   const TensorBase& out) const {
  resample(self, {std::nullopt, scales_h, scales_w}, /*by_centre=*/false, out);
}

void upsample_nearest3d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   std::optional<double> scales_d, std::optional<double> scales_h,
                                   std::optional<double> scales_w, const TensorBase& out) const {
  resample(self, {scales_d, scales_h, scales_w}, /*by_centre=*/false, out);
}

void upsample_nearest_exact1d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                         std::optional<double> scales,
                                         const TensorBase& out) const {
  resample(self, {std::nullopt, std::nullopt, scales}, /*by_centre=*/true, out);
}

void upsample_nearest_exact2d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                         std::optional<double> scales_h,
                                         std::optional<double> scales_w,
                                         const TensorBase& out) const {
  resample(self, {std::nullopt, scales_h, scales_w}, /*by_centre=*/true, out);
}

void upsample_nearest_exact3d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                         std::optional<double> scales_d,
                                         std::optional<double> scales_h,
                                         std::optional<double> scales_w,
                                         const TensorBase& out) const {
  resample(self, {scales_d, scales_h, scales_w}, /*by_centre=*/true, out);
}

}  // namespace at::inline mini::native
