#pragma once

#include <optional>

#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/ops/convolution/window.h>

namespace at::inline mini::detail {

/// [batch, channel, height, width], with strides in bytes.
struct Images {
  static Images of(const TensorBase& tensor);
  /// One image whose channels, and then pixels, have no gaps.
  static Images packed(char* data, ScalarType dtype, int64_t channels, int64_t height,
                       int64_t width);

  char* at(int64_t image, int64_t channel, int64_t y, int64_t x) const {
    return data + image * image_stride + channel * channel_stride + y * y_stride + x * x_stride;
  }
  bool has_dense_channels(ScalarType wanted) const {
    return dtype == wanted &&
           (channel_stride == static_cast<int64_t>(elementSize(dtype)) || channels <= 1);
  }
  /// The distance between the pixels of an image, if there is just one; and of the whole batch.
  std::optional<int64_t> pixel_stride() const;
  std::optional<int64_t> batch_pixel_stride() const;
  /// Pixels by channels, from one pixel on. There must be a `pixel_stride`.
  Matrix pixels_from(int64_t image, int64_t channel, int64_t pixel = 0) const;

  /// Copies and converts, to images that are no smaller and do not overlap these.
  void copy_to(const Images& to) const;

  char* data;
  ScalarType dtype;
  int64_t count, channels, height, width;
  int64_t image_stride, channel_stride, y_stride, x_stride;
};

/// The pixels that some outputs of a convolution read, with dense channels of one dtype: where they
/// lie, or else as a copy.
class Patch {
 public:
  enum class Kind : uint8_t {
    InPlace,
    Copy,
    /// The copy includes the padding to the left and right, so the taps of a row are adjacent.
    PaddedCopy,
  };

  /// What all patches of a convolution have in common.
  struct Source {
    const Images& input;
    const native::Windows& windows;
    ScalarType dtype;
    Kind kind = input.has_dense_channels(dtype) ? Kind::InPlace : Kind::Copy;
  };

  /// `zeros` is how many elements are read through a pointer to padding. Only a copy is confined to
  /// `image` and to what the outputs in `rows` and `columns` read.
  Patch(const Source& source, Range channels, int64_t zeros, int64_t image, Range rows,
        Range columns);

  /// Writes the addresses of `count` pixels of a row, from `x` on and `step` apart.
  void point(const char** table, int64_t image, int64_t y, int64_t x, int64_t step,
             int64_t count) const;

 private:
  Range rows_;
  Range columns_;
  Scratch<char> zeros_;
  /// Its first pixel is that at the beginning of both ranges.
  Images pixels_;
};

}  // namespace at::inline mini::detail
