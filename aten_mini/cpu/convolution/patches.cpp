// From images to a column for each patch, and back.

#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/col2im.h>
#include <aten_mini/native/im2col.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The patches of one channel of an image: a plane of places for each tap of the kernel.
struct Patches {
  Patches(const Windows& along, const TensorBase& images)
      : windows(along),
        height(images.size(-2)),
        width(images.size(-1)),
        rows(count_places(height, windows.y, false)),
        columns(count_places(width, windows.x, false)) {}

  int64_t numel() const { return windows.y.size * windows.x.size * rows * columns; }

  /// Calls `use(place, y, x, extent)` with the rectangle of each tap's places that are inside.
  template <class F>
  void for_each_tap(F use) const {
    for (int64_t i = 0; i < windows.y.size; ++i) {
      const Reach down(windows.y, i, 0, rows, 0, height);
      for (int64_t j = 0; j < windows.x.size && down.count > 0; ++j) {
        const Reach across(windows.x, j, 0, columns, 0, width);
        if (across.count <= 0) continue;
        use(((i * windows.x.size + j) * rows + down.place) * columns + across.place, down.position,
            across.position, Extent{across.count, down.count});
      }
    }
  }

  Windows windows;
  int64_t height, width, rows, columns;
};

template <class T>
void add_patches(T* __restrict plane, const T* __restrict values, const Patches& patches) {
  std::fill_n(plane, patches.height * patches.width, T(0));
  const int64_t step = patches.windows.x.stride;
  patches.for_each_tap([=, &patches](int64_t place, int64_t y, int64_t x, Extent extent) {
    for (int64_t row = 0; row < extent.height; ++row) {
      T* __restrict to = plane + (y + row * patches.windows.y.stride) * patches.width + x;
      const T* __restrict from = values + place + row * patches.columns;
      if (step == 1) {
        for (int64_t i = 0; i < extent.width; ++i) to[i] += from[i];
      } else {
        for (int64_t i = 0; i < extent.width; ++i) to[i * step] += from[i];
      }
    }
  });
}

}  // namespace

void im2col_cpu::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef dilation,
                      IntArrayRef padding, IntArrayRef stride, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Patches patches(convolution_windows(kernel_size, stride, padding, dilation), self);
  const TensorBase images = dense_as(self, self.dtype());
  const int64_t size = self.element_size();
  const int64_t count = patches.numel();
  parallel_for(0, out.numel() / count, kGrainElements / count, [&](int64_t begin, int64_t end) {
    for (int64_t channel = begin; channel < end; ++channel) {
      char* to = out.raw_data() + channel * count * size;
      char* from = images.raw_data() + channel * patches.height * patches.width * size;
      if (padding[0] + padding[1] > 0) std::memset(to, 0, count * size);
      patches.for_each_tap([&](int64_t place, int64_t y, int64_t x, Extent extent) {
        copy_tile(Tile::packed(to + place * size, patches.columns, size),
                  {from + (y * patches.width + x) * size, stride[1] * size,
                   extent.height > 1 ? stride[0] * patches.width * size : 0},
                  extent, size);
      });
    }
  });
}

void col2im_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/, IntArrayRef kernel_size,
                      IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride,
                      const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Patches patches(convolution_windows(kernel_size, stride, padding, dilation), out);
  const ScalarType dtype = self.dtype() == kDouble ? kDouble : kFloat;
  const TensorBase values = dense_as(self, dtype);
  const TensorBase sums = out.dtype() == dtype ? out : scratch_tensor(out.sizes(), dtype);
  const int64_t count = patches.numel();
  parallel_for(0, self.numel() / count, kGrainElements / count, [&](int64_t begin, int64_t end) {
    visit_real(dtype, [&]<class T>() {
      for (int64_t channel = begin; channel < end; ++channel) {
        add_patches(elements_of<T>(sums) + channel * patches.height * patches.width,
                    elements_of<T>(values) + channel * count, patches);
      }
    });
  });
  cpu::copy(out, sums);
}

}  // namespace at::inline mini::native
