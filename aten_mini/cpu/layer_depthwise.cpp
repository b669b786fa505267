#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/layer_parts.h>
#include <aten_mini/cpu/tile_grid.h>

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

void run_rectangle(const Layer& layer, int64_t image, Range rows, Range columns) {
  const auto& [y, x] = layer.windows;
  const int64_t channels = layer.out.channels;
  const Patch patch(layer,
                    layer.input.has_dense_channels() ? Patch::Kind::InPlace : Patch::Kind::Copy,
                    {0, channels}, channels, image, rows, columns);
  const DepthwiseLoops& loops = active_loops(kLoopsByTarget<DepthwiseKernel>);
  const int64_t group_size = channels / layer.groups;
  const DepthwiseLoop single = group_size > 1 ? loops.grouped_single : loops.single;
  const DepthwiseLoop sliding = sliding_loop(loops, x, group_size > 1);
  // Without such a loop each tap is a run of its own, with a pointer for each output.
  const int64_t runs_across = sliding != nullptr ? 1 : x.size;
  const int64_t pixels = divide_up(columns.size(), kDepthwisePixels) * kDepthwisePixels;
  const int64_t entries = sliding != nullptr ? (pixels - 1) * x.stride + x.size : pixels;
  // Rows of outputs that read the same rows of inputs share their pointers.
  const int64_t line = runs_across * entries;
  const int64_t advance = y.dilation == 1 ? std::min(y.stride, y.size) : y.size;
  const Scratch<const float*> table(((rows.size() - 1) * advance + y.size) * line);
  const float** next = table.data();
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t i = row == rows.begin ? 0 : y.size - advance; i < y.size; ++i) {
      for (int64_t j = 0; j < runs_across; ++j, next += entries) {
        patch.point(next, image, row * y.stride - y.padding + i * y.dilation,
                    columns.begin * x.stride - x.padding + j * x.dilation,
                    sliding != nullptr ? 1 : x.stride, entries);
      }
    }
  }
  const int64_t first = (image * layer.out.height + rows.begin) * layer.out.width + columns.begin;
  (sliding != nullptr ? sliding
                      : single)({rows.size(), columns.size(), layer.out.width, channels, group_size,
                                 table.data(), advance * line, entries, y.size * runs_across,
                                 layer.weights, layer.epilogue.from(first, 0)});
}

}  // namespace

void run_depthwise(const Layer& layer) {
  const Images& out = layer.out;
  const int64_t across = divide_up(out.width, kMostColumns);
  const int64_t products = std::min(out.width, kMostColumns) * out.channels *
                           (out.channels / layer.groups) * layer.windows.y.size *
                           layer.windows.x.size;
  // The loop does less for each load than a matrix product does, and is worth a thread sooner.
  parallel_for(0, out.count * across * out.height, kLayerGrain / 2 / products,
               [&](int64_t begin, int64_t end) {
                 while (begin < end) {
                   const int64_t strip = begin / out.height;
                   const int64_t row = begin % out.height;
                   const int64_t count = std::min({end - begin, out.height - row, kMostRows});
                   const int64_t column = strip % across * kMostColumns;
                   run_rectangle(layer, strip / across, {row, row + count},
                                 {column, std::min(column + kMostColumns, out.width)});
                   begin += count;
                 }
               });
}

}  // namespace at::inline mini::detail
