// Pooling of regions of interest. The results have a region in the place of an image.

#include <cfloat>

#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/torchvision_roi_align.h>
#include <aten_mini/native/torchvision_roi_pool.h>
#include <aten_mini/ops/vision/bins.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

template <class T>
struct Region {
  AT_HOST_DEVICE Region(const VolumeView& rois, int64_t i)
      : image(rois.get<T>({0, i, 0, 0, 0})),
        left(rois.get<T>({0, i, 0, 0, 1})),
        top(rois.get<T>({0, i, 0, 0, 2})),
        right(rois.get<T>({0, i, 0, 0, 3})),
        bottom(rois.get<T>({0, i, 0, 0, 4})) {}

  T image, left, top, right, bottom;
};

template <class T>
struct AlignRegions {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& thread) const {
    const Region<T> region(rois, at.image);
    if (!is_in_batch(region.image, input.sizes.image)) return thread.report(kBadIndex);
    const auto image = static_cast<int64_t>(region.image);
    T total = 0;
    rows.for_each_tap(region.top, region.bottom, at.y, [&](int64_t y, T row_weight) {
      columns.for_each_tap(region.left, region.right, at.x, [&](int64_t x, T weight) {
        total += input.get<T>({image, at.channel, 0, y, x}) * (row_weight * weight);
      });
    });
    out.set(at, total);
  }

  VolumeView input;
  VolumeView rois;
  VolumeView out;
  AlignedBins rows;
  AlignedBins columns;
};

template <class T>
struct PoolRegions {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& thread) const {
    const Region<T> region(rois, at.image);
    if (!is_in_batch(region.image, input.sizes.image)) return thread.report(kBadIndex);
    const auto image = static_cast<int64_t>(region.image);
    const PooledInputs rows =
        bin_inputs(region.top * scale, region.bottom * scale, at.y, out.sizes.y, input.sizes.y);
    const PooledInputs columns =
        bin_inputs(region.left * scale, region.right * scale, at.x, out.sizes.x, input.sizes.x);
    T best = rows.begin < rows.end && columns.begin < columns.end ? -FLT_MAX : 0;
    int32_t found = -1;
    for (int64_t y = rows.begin; y < rows.end; ++y) {
      AT_NO_UNROLL
      for (int64_t x = columns.begin; x < columns.end; ++x) {
        const T value = input.get<T>({image, at.channel, 0, y, x});
        if (value > best) {
          best = value;
          found = static_cast<int32_t>(y * input.sizes.x + x);
        }
      }
    }
    out.set(at, best);
    write(argmax.address(at), found);
  }

  VolumeView input;
  VolumeView rois;
  VolumeView out;
  VolumeView argmax;
  T scale;
};

}  // namespace

void roi_align_cuda::impl(const TensorBase& input, const TensorBase& rois, double spatial_scale,
                          int64_t pooled_height, int64_t pooled_width, int64_t sampling_ratio,
                          bool aligned, const TensorBase& out) const {
  if (out.numel() == 0) return;
  visit_dtype<kFloatOrDouble>(compute_dtype(out.dtype()), [&]<class T>() {
    launch_voxels(
        AlignRegions<T>{{input, 2, dtype_of<T>},
                        {rois, 1, dtype_of<T>},
                        {out, 2, dtype_of<T>},
                        {pooled_height, input.size(2), spatial_scale, sampling_ratio, aligned},
                        {pooled_width, input.size(3), spatial_scale, sampling_ratio, aligned}},
        out.device());
  });
}

void roi_pool_cuda::impl(const TensorBase& input, const TensorBase& rois, double spatial_scale,
                         int64_t /*pooled_height*/, int64_t /*pooled_width*/, const TensorBase& out,
                         const TensorBase& argmax) const {
  if (out.numel() == 0) return;
  visit_dtype<kFloatOrDouble>(compute_dtype(out.dtype()), [&]<class T>() {
    launch_voxels(PoolRegions<T>{{input, 2, dtype_of<T>},
                                 {rois, 1, dtype_of<T>},
                                 {out, 2, dtype_of<T>},
                                 {argmax, 2, kInt},
                                 static_cast<T>(spatial_scale)},
                  out.device());
  });
}

}  // namespace at::inline mini::native
