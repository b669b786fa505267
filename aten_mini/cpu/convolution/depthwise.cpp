#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// A task is a rectangle of outputs, which bounds its table and any copy of its inputs.
constexpr int64_t kMostColumns = 16 * kDepthwisePixels;
constexpr int64_t kMostRows = 8;

/// The loop that reads each input of a row once for all its taps, or null.
DepthwiseLoop sliding_loop(const DepthwiseLoops& loops, const native::Window& window,
                           bool is_grouped) {
  const bool has_loop = window.size == 3 || (!is_grouped && (window.size == 5 || window.size == 7));
  if (!has_loop || window.stride > 2 || window.dilation != 1) return nullptr;
  if (is_grouped) return loops.grouped_sliding[window.stride - 1];
  return loops.sliding[window.size / 2 - 1][window.stride - 1];
}

void run_rectangle(const Convolution& convolution, int64_t image, Range rows, Range columns) {
  const native::Window& y = convolution.windows.y;
  const native::Window& x = convolution.windows.x;
  const int64_t channels = convolution.out.channels;
  const Patch patch(convolution.patches(), {0, channels}, channels, image, rows, columns);
  const DepthwiseLoops& loops = depthwise_loops();
  const ScalarType dtype = convolution.format.sums;
  const bool has_floats = dtype == kFloat;
  const int64_t group_size = channels / convolution.groups;
  const DepthwiseLoop single = !has_floats      ? loops.single[1]
                               : group_size > 1 ? loops.grouped_single
                                                : loops.single[0];
  const DepthwiseLoop sliding = has_floats ? sliding_loop(loops, x, group_size > 1) : nullptr;
  // Without such a loop each tap is a run of its own, with a pointer for each output.
  const int64_t runs_across = sliding != nullptr ? 1 : x.size;
  const int64_t pixels = divide_up(columns.size(), kDepthwisePixels) * kDepthwisePixels;
  const int64_t entries = sliding != nullptr ? (pixels - 1) * x.stride + x.size : pixels;
  // Rows of outputs that read the same rows of inputs share their pointers.
  const int64_t line = runs_across * entries;
  const int64_t advance = y.dilation == 1 ? std::min(y.stride, y.size) : y.size;
  const Scratch<const char*> table(((rows.size() - 1) * advance + y.size) * line);
  const char** next = table.data();
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t i = row == rows.begin ? 0 : y.size - advance; i < y.size; ++i) {
      for (int64_t j = 0; j < runs_across; ++j, next += entries) {
        patch.point(next, image, row * y.stride - y.padding + i * y.dilation,
                    columns.begin * x.stride - x.padding + j * x.dilation,
                    sliding != nullptr ? 1 : x.stride, entries);
      }
    }
  }

  // Outputs that the loop cannot write where they lie are staged.
  const bool is_staged = !convolution.out.has_dense_channels(dtype);
  const Scratch<char> sums(
      is_staged ? rows.size() * columns.size() * channels * convolution.format.sum_size() : 0);
  Images out = convolution.out;
  out.data = out.at(image, 0, rows.begin, columns.begin);
  const Images staged = Images::packed(sums.data(), dtype, channels, rows.size(), columns.size());
  Epilogue epilogue =
      convolution.epilogue.from((image * out.height + rows.begin) * out.width + columns.begin, 0);
  epilogue.out = is_staged ? staged.data : out.data;
  epilogue.out_stride = is_staged ? staged.x_stride : *out.pixel_stride();
  (sliding != nullptr ? sliding : single)(
      {rows.size(), columns.size(), is_staged ? staged.width : out.width, channels, group_size,
       table.data(), advance * line, entries, y.size * runs_across, convolution.weights, epilogue});
  if (is_staged) staged.copy_to(out);
}

}  // namespace

void convolve_depthwise(const Convolution& convolution) {
  const Images& out = convolution.out;
  const int64_t across = divide_up(out.width, kMostColumns);
  const int64_t products = std::min(out.width, kMostColumns) * out.channels *
                           (out.channels / convolution.groups) * convolution.windows.y.size *
                           convolution.windows.x.size;
  // The loop does less for each load than a matrix product does, and is worth a thread sooner.
  parallel_for(0, out.count * across * out.height, kProductGrain / 2 / products,
               [&](int64_t begin, int64_t end) {
                 while (begin < end) {
                   const int64_t strip = begin / out.height;
                   const int64_t row = begin % out.height;
                   const int64_t count = std::min({end - begin, out.height - row, kMostRows});
                   const int64_t column = strip % across * kMostColumns;
                   run_rectangle(convolution, strip / across, {row, row + count},
                                 {column, std::min(column + kMostColumns, out.width)});
                   begin += count;
                 }
               });
}

}  // namespace at::inline mini::detail
