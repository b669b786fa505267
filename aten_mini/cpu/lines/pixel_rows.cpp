#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/lines/pixel_rows.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {

std::optional<PixelRows> PixelRows::of(const TensorBase& tensor) {
  if (tensor.dtype() != kFloat || tensor.dim() < 3 || tensor.numel() == 0 || tensor.size(1) < 8 ||
      tensor.stride(1) != 1) {
    return {};
  }
  int64_t pixels = 1;
  int64_t stride = 0;
  for (int64_t d = tensor.dim() - 1; d > 1; pixels *= tensor.size(d--)) {
    if (pixels == 1) stride = tensor.stride(d);
    if (tensor.size(d) > 1 && tensor.stride(d) != pixels * stride) return {};
  }
  if (pixels < 4) return {};
  // A block stays in the first-level cache, and its sums are short.
  const int64_t block_pixels = std::clamp<int64_t>(6144 / tensor.size(1), 32, 256);
  return PixelRows{elements_of<float>(tensor), tensor.size(0), tensor.size(1), pixels,
                   tensor.stride(0),           stride,         block_pixels};
}

void PixelRows::for_each_block(FunctionRef<void(int64_t, int64_t, int64_t, int64_t)> visit) const {
  const int64_t each = blocks();
  parallel_for(0, images * each, divide_up(kGrainElements / 2, block_pixels * channels),
               [&](int64_t begin, int64_t end) {
                 for (int64_t task = begin; task < end; ++task) {
                   const int64_t first = task % each * block_pixels;
                   visit(task / each, task % each, first, std::min(block_pixels, pixels - first));
                 }
               });
}

ColumnMoments::ColumnMoments(const PixelRows& rows)
    : rows_(rows), moments_(rows.images * rows.blocks() * 2 * rows.channels) {
  rows.for_each_block([&](int64_t image, int64_t block, int64_t first, int64_t count) {
    float* own = moments_.data() + (image * rows.blocks() + block) * 2 * rows.channels;
    line_loops<float>().column_moments(
        {own, rows.channels, rows.at(image, first), rows.stride, rows.channels, count});
  });
}

std::pair<double, double> ColumnMoments::of(int64_t image, int64_t first, int64_t count) const {
  const int64_t channels = rows_.channels;
  // Sums `term(mean, squares, pixels)` over the blocks and the channels.
  const auto total_of = [&](auto term) {
    const float* own = moments_.data() + image * rows_.blocks() * 2 * channels + first;
    double total = 0;
    for (int64_t left = rows_.pixels; left > 0; left -= rows_.block_pixels, own += 2 * channels) {
      const auto pixels = static_cast<double>(std::min(left, rows_.block_pixels));
      double part = 0;
      for (int64_t c = 0; c < count; ++c) part += term(own[c], own[channels + c], pixels);
      total += part;
    }
    return total;
  };
  const double mean = total_of([](double own, double, double pixels) { return own * pixels; }) /
                      static_cast<double>(rows_.pixels * count);
  return {mean, total_of([mean](double own, double squares, double pixels) {
            return squares + (own - mean) * (own - mean) * pixels;
          })};
}

}  // namespace at::inline mini::detail
