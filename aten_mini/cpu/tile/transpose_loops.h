#pragma once

#include <aten_mini/cpu/tile/tile.h>

namespace at::inline mini::detail {

/// Copies a tile with dense columns to one with dense rows. Both sides are at least 16 bytes.
using TransposeLoop = void (*)(Tile to, Tile from, Extent extent);

struct TransposeLoops {
  /// For elements of 1, 2, 4 and 8 bytes.
  TransposeLoop by_size[4];
};

template <cpu::Target T>
struct TransposeKernel {
  static const TransposeLoops loops;
};

}  // namespace at::inline mini::detail
