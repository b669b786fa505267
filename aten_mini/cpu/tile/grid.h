#pragma once

#include <aten_mini/cpu/tile/tile.h>
#include <aten_mini/structured/loop_nest.h>

namespace at::inline mini::detail {

/// How many elements make it worth calling on another thread.
inline constexpr int64_t kGrainElements = 32768;

/// For positive numbers. Tiny calls never reach the division.
inline int64_t divide_up(int64_t a, int64_t b) { return a <= b ? 1 : (a - 1) / b + 1; }

/// Some loops of a nest, cut into tiles that span one or two of them. Tiles are numbered in the
/// order of the loops.
struct TileGrid {
  static constexpr int kNoLoop = -1;

  /// The whole of a pointwise nest, as yet in one tile for each plane. Columns run along the
  /// innermost loop, and rows along the one in which a transposed operand is dense, if there is
  /// one.
  static TileGrid over(const LoopNest& nest);

  /// The extent of the two loops that tiles span.
  Extent plane() const {
    return {loops[column_loop].size, row_loop == kNoLoop ? 1 : loops[row_loop].size};
  }
  /// The strides of an operand within a tile.
  Tile layout(int operand, char* data) const {
    return {data, loops[column_loop].strides[operand],
            row_loop == kNoLoop ? 0 : loops[row_loop].strides[operand]};
  }

  /// Chooses tiles of at most `elements`: squarish if `transposes`, and else of whole rows.
  void limit_tiles(int64_t elements);

  int64_t step(int loop) const {
    return loop == column_loop ? tile.width : loop == row_loop ? tile.height : 1;
  }
  int64_t count() const {
    int64_t tiles = 1;
    for (int i = 0; i < depth; ++i) {
      tiles *= step(i) == 1 ? loops[i].size : divide_up(loops[i].size, step(i));
    }
    return tiles;
  }

  const LoopNest::Loop* loops;
  int depth;
  int operand_count;
  int column_loop;
  int row_loop;
  Extent tile;
  bool transposes;
};

/// Steps through the tiles of a grid.
class TileCursor {
 public:
  TileCursor(const TileGrid& grid, int64_t first) : grid_(grid) {
    for (int i = 0; i < grid.depth; ++i) {
      position_[i] = 0;
      if (first == 0) continue;
      const int64_t tiles = divide_up(grid.loops[i].size, grid.step(i));
      move(i, first % tiles * grid.step(i));
      first /= tiles;
    }
  }

  /// The distance in bytes from an operand's first element to this tile's.
  int64_t offset(int operand) const { return offsets_[operand]; }

  /// Smaller than the grid's at the far edges.
  Extent extent() const {
    return {span(grid_.column_loop, grid_.tile.width),
            grid_.row_loop == TileGrid::kNoLoop ? 1 : span(grid_.row_loop, grid_.tile.height)};
  }

  void advance() {
    for (int i = 0; i < grid_.depth; ++i) {
      const int64_t step = grid_.step(i);
      if (step < grid_.loops[i].size - position_[i]) return move(i, step);
      if (position_[i] != 0) move(i, -position_[i]);
    }
  }

 private:
  int64_t span(int loop, int64_t most) const {
    const int64_t left = grid_.loops[loop].size - position_[loop];
    return left < most ? left : most;
  }

  void move(int loop, int64_t distance) {
    position_[loop] += distance;
    for (int i = 0; i < grid_.operand_count; ++i) {
      offsets_[i] += distance * grid_.loops[loop].strides[i];
    }
  }

  const TileGrid& grid_;
  int64_t offsets_[kMaxOperands] = {};
  int64_t position_[kMaxDims + 1];
};

}  // namespace at::inline mini::detail
