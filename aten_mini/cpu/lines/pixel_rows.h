#pragma once

#include <optional>

#include <aten_mini/core/function_ref.h>
#include <aten_mini/cpu/scratch.h>

// Statistics of each channel, for images that have their channels innermost.

namespace at::inline mini::detail {

/// Float32 images whose pixels are dense rows of channels, evenly spaced. Strides count floats.
struct PixelRows {
  /// Nothing for any other [batch, channel, ...], or for one with few channels or pixels.
  static std::optional<PixelRows> of(const TensorBase& tensor);

  float* at(int64_t image, int64_t pixel) const {
    return data + image * image_stride + pixel * stride;
  }

  /// The blocks of an image. They depend on its shape alone.
  int64_t blocks() const { return (pixels + block_pixels - 1) / block_pixels; }
  /// Calls `visit(image, block, first_pixel, pixels)` on all threads.
  void for_each_block(FunctionRef<void(int64_t, int64_t, int64_t, int64_t)> visit) const;

  float* data;
  int64_t images, channels, pixels;
  int64_t image_stride, stride;
  int64_t block_pixels;
};

/// Those of each block and channel, from which any run of channels gets its own.
class ColumnMoments {
 public:
  explicit ColumnMoments(const PixelRows& rows);

  /// The mean of `count` channels of an image, and the sum of their squares about it.
  std::pair<double, double> of(int64_t image, int64_t first, int64_t count) const;

 private:
  const PixelRows& rows_;
  Scratch<float> moments_;
};

}  // namespace at::inline mini::detail
