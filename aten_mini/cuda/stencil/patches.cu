// From images to a column for each patch, and back.

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/arrange/move.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/col2im.h>
#include <aten_mini/native/im2col.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// A view of `columns` as [(batch,) channel, tap, row of patches, column of patches].
TensorBase by_taps(const TensorBase& columns, const Windows& windows, const TensorBase& images) {
  const int64_t taps = windows.y.size * windows.x.size;
  const int64_t across = count_places(images.size(-1), windows.x, false);
  DimVector sizes(columns.sizes().slice(0, columns.sizes().size() - 2));
  DimVector strides(columns.strides().slice(0, sizes.size()));
  sizes.append({images.size(-3), taps, columns.size(-1) / across, across});
  strides.append({taps * columns.stride(-2), columns.stride(-2), across * columns.stride(-1),
                  columns.stride(-1)});
  return make_view(columns, sizes, strides, columns.storage_offset());
}

struct GatherPatches {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    const int64_t i = at.z / windows.x.size;
    const int64_t j = at.z - i * windows.x.size;
    const int64_t y = at.y * windows.y.stride + i * windows.y.dilation - windows.y.padding;
    const int64_t x = at.x * windows.x.stride + j * windows.x.dilation - windows.x.padding;
    const bool is_inside = y >= 0 && y < images.sizes.y && x >= 0 && x < images.sizes.x;
    move_or_clear(out.address(at),
                  is_inside ? images.address({at.image, at.channel, 0, y, x}) : nullptr,
                  element_size);
  }

  VolumeView images;
  VolumeView out;
  Windows windows;
  int64_t element_size;
};

/// Each pixel gathers from the patches that cover it, so nothing is atomic.
template <class T>
struct AddPatches {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    T total = 0;
    for (int64_t i = 0; i < windows.y.size; ++i) {
      const int64_t y = place_of(windows.y, i, at.y, patches.sizes.y);
      AT_NO_UNROLL
      for (int64_t j = 0; j < windows.x.size && y >= 0; ++j) {
        const int64_t x = place_of(windows.x, j, at.x, patches.sizes.x);
        if (x >= 0) total += patches.get<T>({at.image, at.channel, i * windows.x.size + j, y, x});
      }
    }
    out.set(at, total);
  }

  /// Which of a window's places puts `tap` on `position`; -1 if none does.
  static AT_HOST_DEVICE int64_t place_of(const Window& window, int64_t tap, int64_t position,
                                         int64_t places) {
    const int64_t start = position + window.padding - tap * window.dilation;
    if (start < 0) return -1;
    const int64_t place = start / window.stride;
    return place < places && place * window.stride == start ? place : -1;
  }

  VolumeView patches;
  VolumeView out;
  Windows windows;
};

}  // namespace

void im2col_cuda::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef dilation,
                       IntArrayRef padding, IntArrayRef stride, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = convolution_windows(kernel_size, stride, padding, dilation);
  launch_voxels(GatherPatches{{self, 2, self.dtype()},
                              {by_taps(out, windows, self), 3, out.dtype()},
                              windows,
                              out.element_size()},
                out.device());
}

void col2im_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/, IntArrayRef kernel_size,
                       IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride,
                       const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Windows windows = convolution_windows(kernel_size, stride, padding, dilation);
  visit_dtype<kFloatOrDouble>(self.dtype() == kDouble ? kDouble : kFloat, [&]<class T>() {
    launch_voxels(
        AddPatches<T>{
            {by_taps(self, windows, out), 3, dtype_of<T>}, {out, 2, dtype_of<T>}, windows},
        out.device());
  });
}

}  // namespace at::inline mini::native
