#include <algorithm>
#include <cstdlib>

#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// The width of a transposing tile: a few cache lines of each row.
constexpr int64_t kTransposeWidth = 64;
/// A plane with fewer elements does not pay for the step from one tile to the next.
constexpr int64_t kSmallPlane = 128;

/// The loop with the operand's smallest stride, or 0 if it is broadcast along the innermost.
int densest_loop(const LoopNest& nest, int operand) {
  int densest = 0;
  for (int i = 1; i < nest.depth; ++i) {
    const int64_t stride = std::abs(nest.loops[i].strides[operand]);
    if (stride != 0 && stride < std::abs(nest.loops[densest].strides[operand])) densest = i;
  }
  return densest;
}

}  // namespace

TileGrid TileGrid::over(const LoopNest& nest) {
  TileGrid grid = {nest.loops, nest.depth, nest.operand_count, 0, kNoLoop, {}, false};
  if (nest.depth > 1) {
    grid.row_loop = 1;
    for (int operand = 1; operand < nest.operand_count && !grid.transposes; ++operand) {
      const int densest = densest_loop(nest, operand);
      grid.transposes = densest != 0;
      if (grid.transposes) grid.row_loop = densest;
    }
    for (int i = 1; i < nest.depth && grid.plane().area() < kSmallPlane; ++i) {
      if (nest.loops[i].size > grid.plane().height) grid.row_loop = i;
    }
  }
  grid.tile = grid.plane();
  return grid;
}

void TileGrid::limit_tiles(int64_t elements) {
  const Extent whole = plane();
  if (whole.area() <= elements) return;
  int64_t width = elements;
  if (transposes) width = std::max(kTransposeWidth, elements / whole.height / 16 * 16);
  tile.width = std::min({whole.width, width, elements});
  const int64_t height = elements / tile.width;
  tile.height = std::min(whole.height, height > 16 ? height / 16 * 16 : height);
}

}  // namespace at::inline mini::detail
