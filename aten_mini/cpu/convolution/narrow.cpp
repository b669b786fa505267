// Convolution by narrow weights. The input is converted once, with its padding, so that the taps of
// a row of the kernel are one run.

#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/product/left_rows.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kBlockBytes = 200 << 10;

/// [group, image, y, x], of pixels in the form that the loops want.
class Pixels {
 public:
  Pixels(const ProductShape& shape, const Images& input, const native::Windows& windows,
         int64_t groups)
      : shape_(shape),
        input_(input),
        top_(windows.y.padding),
        left_(windows.x.padding),
        height_(input.height + 2 * top_ + windows.y.excess),
        width_(input.width + 2 * left_ + windows.x.excess),
        pixel_bytes_(converted_bytes(*shape.packed, shape.k)),
        row_bytes_(checked_mul(width_, pixel_bytes_)),
        rows_(checked_mul(groups * input.count, height_)),
        stays_(groups == 1 && !windows.y.is_padded() && !windows.x.is_padded() &&
               input.batch_pixel_stride() == pixel_bytes_ &&
               is_converted(*shape.packed, input.pixels_from(0, 0), shape.k)),
        copy_(stays_ ? 0 : checked_mul(rows_ + 1, row_bytes_)) {
    if (!stays_) convert();
  }

  int64_t pixel_bytes() const { return pixel_bytes_; }
  int64_t row_bytes() const { return row_bytes_; }
  /// The coordinates count the padding.
  const char* at(int64_t group, int64_t image, int64_t y, int64_t x) const {
    return (stays_ ? input_.data : copy_.data()) +
           ((group * input_.count + image) * height_ + y) * row_bytes_ + x * pixel_bytes_;
  }

 private:
  void convert() const {
    const WeightFormat& format = *shape_.packed;
    char* padding = copy_.data() + rows_ * row_bytes_;
    const bool has_integers = format.loops().left_dtype == kChar;
    uint32_t zero = has_integers ? shape_.zero_point : 0;
    convert_rows(format, padding,
                 {{reinterpret_cast<char*>(&zero), 0, 0}, has_integers ? kChar : kFloat},
                 {shape_.k, width_});
    const int64_t inner_end = (left_ + input_.width) * pixel_bytes_;
    parallel_for(0, rows_, kGrainElements / row_bytes_, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        char* to = copy_.data() + row * row_bytes_;
        const int64_t y = row % height_ - top_;
        const bool is_inside = y >= 0 && y < input_.height;
        std::memcpy(to, padding, is_inside ? left_ * pixel_bytes_ : row_bytes_);
        if (!is_inside) continue;
        const int64_t plane = row / height_;
        char* from = input_.at(plane % input_.count, plane / input_.count * shape_.k, y, 0);
        convert_rows(format, to + left_ * pixel_bytes_,
                     {{from, input_.channel_stride, input_.x_stride}, input_.dtype},
                     {shape_.k, input_.width});
        std::memcpy(to + inner_end, padding, row_bytes_ - inner_end);
      }
    });
  }

  const ProductShape& shape_;
  const Images& input_;
  int64_t top_, left_, height_, width_;
  int64_t pixel_bytes_, row_bytes_, rows_;
  bool stays_;
  /// It ends with a row of padding.
  Scratch<char> copy_;
};

}  // namespace

void convolve_narrow(const ProductShape& shape, const Images& input, const native::Windows& windows,
                     int64_t groups, const Tile& weights, const Matrix& addend, const Images& out) {
  const auto product = [&](int64_t group, const Matrix& left) -> Product {
    const int64_t filter = group * shape.n;
    return {out.pixels_from(0, filter),
            left,
            {weights.from(0, group)},
            addend.is_defined() ? addend.from(0, filter) : addend,
            filter};
  };
  if (is_pointwise(input, windows) && input.batch_pixel_stride()) {
    return multiply(shape, groups, [&](int64_t group) {
      return product(group, input.pixels_from(0, group * shape.k));
    });
  }

  const Pixels pixels(shape, input, windows, groups);
  const native::Window& y = windows.y;
  const native::Window& x = windows.x;
  const int64_t across = x.dilation == 1 ? 1 : x.size;
  const int64_t runs = y.size * across;
  const int64_t length = shape.packed->narrow.padded(shape.k) * (x.size / across);
  const auto visit = [&](int64_t group, Range rows, FunctionRef<void(const LeftRows&)> use) {
    const Scratch<const char*> table(runs * rows.size());
    for (int64_t done = 0; done < rows.size();) {
      const int64_t line = (rows.begin + done) / out.width;
      const int64_t column = (rows.begin + done) % out.width;
      const int64_t count = std::min(rows.size() - done, out.width - column);
      for (int64_t run = 0; run < runs; ++run) {
        const char* first = pixels.at(group, line / out.height,
                                      line % out.height * y.stride + run / across * y.dilation,
                                      column * x.stride + run % across * x.dilation);
        const char** entries = table.data() + run * rows.size() + done;
        for (int64_t i = 0; i < count; ++i)
          entries[i] = first + i * x.stride * pixels.pixel_bytes();
      }
      done += count;
    }
    use({.count = rows.size(), .length = length, .table = table.data(), .runs = runs});
  };
  const int64_t taps_each = std::min(y.stride, y.size) * std::min(x.stride, x.size);
  const Gather gather = {
      visit,
      std::clamp<int64_t>(kBlockBytes / (taps_each * pixels.pixel_bytes()), 8 * kTileRows, 240),
      taps_each * shape.k};
  ProductShape gathered = shape;
  gathered.k = runs * length;
  gathered.gather = &gather;
  multiply(gathered, groups, [&](int64_t group) { return product(group, {}); });
}

}  // namespace at::inline mini::detail
