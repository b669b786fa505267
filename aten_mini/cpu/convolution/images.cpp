#include <algorithm>
#include <cstring>

#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/convolution/images.h>

namespace at::inline mini::detail {
namespace {

/// The inputs that `outputs` read, padding included.
Range reach_of(const native::Window& window, Range outputs) {
  return {outputs.begin * window.stride - window.padding,
          (outputs.end - 1) * window.stride - window.padding + window.span()};
}

Range clipped(Range range, int64_t size) {
  return {std::clamp<int64_t>(range.begin, 0, size), std::clamp<int64_t>(range.end, 0, size)};
}

/// Three planes are too few for the transposition of `copy_tile`, and are what most models start
/// with.
void interleave_three(float* __restrict to, const float* __restrict from, int64_t plane,
                      int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t channel = 0; channel < 3; ++channel)
      to[3 * i + channel] = from[channel * plane + i];
  }
}

}  // namespace

Images Images::of(const TensorBase& tensor) {
  const IntArrayRef sizes = tensor.sizes();
  return {tensor.raw_data(),
          tensor.dtype(),
          sizes[0],
          sizes[1],
          sizes[2],
          sizes[3],
          byte_stride(tensor, 0),
          byte_stride(tensor, 1),
          byte_stride(tensor, 2),
          byte_stride(tensor, 3)};
}

Images Images::packed(char* data, ScalarType dtype, int64_t channels, int64_t height,
                      int64_t width) {
  const auto size = static_cast<int64_t>(elementSize(dtype));
  return {data,           dtype, 1, channels, height, width, 0, size, width * channels * size,
          channels * size};
}

std::optional<int64_t> Images::pixel_stride() const {
  if (width == 1) return height == 1 ? image_stride : y_stride;
  return height == 1 || y_stride == width * x_stride ? std::optional(x_stride) : std::nullopt;
}

std::optional<int64_t> Images::batch_pixel_stride() const {
  const std::optional<int64_t> stride = pixel_stride();
  return stride && (count == 1 || image_stride == height * width * *stride) ? stride : std::nullopt;
}

Matrix Images::pixels_from(int64_t image, int64_t channel, int64_t pixel) const {
  const int64_t stride = *pixel_stride();
  return {{at(image, channel, 0, 0) + pixel * stride, channel_stride, stride}, dtype};
}

void Images::copy_to(const Images& to) const {
  const auto is_even = [&](const Images& x) { return x.y_stride == width * x.x_stride; };
  const int64_t rows_at_once = is_even(to) && is_even(*this) ? height : 1;
  const bool interleaves = channels == 3 && dtype == kFloat && to.has_dense_channels(kFloat) &&
                           to.x_stride == 12 && x_stride == 4;
  const Conversion convert(dtype, to.dtype, to.dtype);
  for (int64_t image = 0; image < count; ++image) {
    for (int64_t y = 0; y < height; y += rows_at_once) {
      const auto tile = [&](const Images& x) -> Tile {
        return {x.at(image, 0, y, 0), x.channel_stride, x.x_stride};
      };
      if (interleaves) {
        interleave_three(reinterpret_cast<float*>(tile(to).data),
                         reinterpret_cast<float*>(tile(*this).data), channel_stride / 4,
                         width * rows_at_once);
      } else {
        convert(tile(to), tile(*this), {channels, width * rows_at_once});
      }
    }
  }
}

Patch::Patch(const Source& source, Range channels, int64_t zeros, int64_t image, Range rows,
             Range columns)
    : rows_(source.kind == Kind::InPlace
                ? Range{0, source.input.height}
                : clipped(reach_of(source.windows.y, rows), source.input.height)),
      columns_(source.kind == Kind::InPlace ? Range{0, source.input.width}
               : source.kind == Kind::Copy
                   ? clipped(reach_of(source.windows.x, columns), source.input.width)
                   : reach_of(source.windows.x, columns)),
      zeros_(static_cast<int64_t>(elementSize(source.dtype)) *
             (source.kind == Kind::InPlace
                  ? zeros
                  : zeros + kPackedSlack + rows_.size() * columns_.size() * channels.size())),
      pixels_(source.input) {
  const auto size = static_cast<int64_t>(elementSize(source.dtype));
  std::memset(zeros_.data(), 0, zeros * size);
  pixels_.data = source.input.at(0, channels.begin, 0, 0);
  if (source.kind == Kind::InPlace) return;

  const Range inside = clipped(columns_, source.input.width);
  Images from = source.input;
  from.data = source.input.at(image, channels.begin, rows_.begin, inside.begin);
  char* copy = zeros_.data() + (zeros + kPackedSlack - 1) / kPackedSlack * kPackedSlack * size;
  pixels_ = Images::packed(copy, source.dtype, channels.size(), rows_.size(), columns_.size());
  if (inside.size() < columns_.size()) std::memset(copy, 0, pixels_.height * pixels_.y_stride);
  if (inside.size() == 0 || channels.size() == 0) return;
  Images to = pixels_;
  to.data = pixels_.at(0, 0, 0, inside.begin - columns_.begin);
  from.count = 1;
  from.channels = channels.size();
  from.height = rows_.size();
  from.width = to.width = inside.size();
  from.copy_to(to);
}

void Patch::point(const char** table, int64_t image, int64_t y, int64_t x, int64_t step,
                  int64_t count) const {
  const char* zeros = zeros_.data();
  const char** end = table + count;
  if (y < rows_.begin || y >= rows_.end) return std::fill(table, end, zeros);
  for (int64_t last = x + (count - 1) * step; table != end && last >= columns_.end; last -= step)
    *--end = zeros;
  for (; table != end && x < columns_.begin; x += step) *table++ = zeros;
  if (table == end) return;
  const char* pixel = pixels_.at(image, 0, y - rows_.begin, x - columns_.begin);
  const int64_t distance = step * pixels_.x_stride;
  for (int64_t i = 0; i < end - table; ++i) table[i] = pixel + i * distance;
}

}  // namespace at::inline mini::detail
