#pragma once

#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/gemm.h>
#include <aten_mini/ops/window.h>

// What plain and transposed convolutions share. Tensors are [batch, channel, height, width].

namespace at::inline mini::detail {

/// For a positive divisor and a dividend of either sign.
inline int64_t quotient_up(int64_t a, int64_t b) {
  return b == 1 ? a : a / b + (a % b > 0 ? 1 : 0);
}

/// The places of a window, from `first` to before `last`, at which one tap falls on the positions
/// from `begin` to before `end`.
struct Reach {
  Reach(const native::Window& window, int64_t tap, int64_t first, int64_t last, int64_t begin,
        int64_t end) {
    const int64_t shift = tap * window.dilation - window.padding;
    const int64_t low = quotient_up(begin - shift, window.stride);
    const int64_t high = quotient_up(end - shift, window.stride);
    place = low > first ? low : first;
    count = (high < last ? high : last) - place;
    position = place * window.stride + shift;
  }

  /// There are none if it is not positive.
  int64_t count;
  /// The first place, and where the tap then is.
  int64_t place;
  int64_t position;
};

inline bool has_even_pixels(const TensorBase& images) {
  return images.size(2) == 1 || images.size(3) == 1 ||
         images.stride(2) == images.size(3) * images.stride(3);
}

/// One image with its pixels as columns, if they are evenly spaced.
inline Matrix channels_by_pixels(const TensorBase& images, int64_t image) {
  return {{images.raw_data() + image * byte_stride(images, 0),
           byte_stride(images, images.size(3) > 1 ? 3 : 2), byte_stride(images, 1)},
          images.dtype()};
}

/// Whether `convolve_planes` takes this convolution, and is the quickest.
bool suits_planes(const native::Windows& windows, int64_t groups, const TensorBase& out);
void convolve_planes(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                     const native::Windows& windows, int64_t groups, const TensorBase& out);

/// `out` has elements, and evenly spaced pixels.
void convolve_transposed(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                         const native::Windows& windows, int64_t groups, const TensorBase& out);

}  // namespace at::inline mini::detail
