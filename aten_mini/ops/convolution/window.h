#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::native {

/// How a kernel slides along one dimension.
struct Window {
  /// The distance from its first tap to just past its last.
  int64_t span() const { return dilation * (size - 1) + 1; }

  bool is_padded() const { return padding > 0 || excess > 0; }

  int64_t size = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;
  /// How much more padding there is at the end than at the start.
  int64_t excess = 0;
};

/// Along the height, the width and the depth. Those of dimensions that are missing do nothing.
struct Windows {
  /// That of spatial dimension `d` of `count`.
  const Window& along(size_t d, size_t count) const {
    return count - d == 1 ? x : count - d == 2 ? y : z;
  }

  Window y;
  Window x;
  Window z = {};
};

/// Entry `index` of a list that has `count` entries, or one for all. It must be from `least` to
/// 2^31 - 1, which keeps all that is worked out from such entries clear of overflow.
int64_t window_entry(IntArrayRef list, size_t index, size_t count, int64_t least, const char* name);

/// An empty `stride` is the kernel's size.
Windows pooling_windows(IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding,
                        IntArrayRef dilation, size_t count = 2);

/// `kernel` has from one to three entries.
Windows convolution_windows(IntArrayRef kernel, IntArrayRef stride, IntArrayRef padding,
                            IntArrayRef dilation);

/// For an image. `padding` may also have four entries: above, to the left, below and to the right.
Windows uneven_windows(IntArrayRef kernel, IntArrayRef stride, IntArrayRef padding,
                       IntArrayRef dilation);

/// How many places a window takes. In `ceil_mode` the last may hang over, if it starts inside.
int64_t count_places(int64_t size, Window window, bool ceil_mode);

}  // namespace at::inline mini::native
