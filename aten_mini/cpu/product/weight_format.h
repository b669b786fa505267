#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cpu/product/product_loops.h>
#include <aten_mini/cpu/tile/tile.h>

namespace at::inline mini::detail {

struct Matrix {
  /// The last two dimensions of `tensor`, which broadcast if they have size 1 or are missing.
  static Matrix of(const TensorBase& tensor);

  /// Matrix `index` of a batch, or the one matrix that serves all; undefined if `tensor` is.
  static Matrix in_batch(const TensorBase& tensor, int64_t index);

  bool is_defined() const { return dtype != ScalarType::Undefined; }
  /// Whether its rows, of this width, are elements of `wanted` without gaps.
  bool is_dense(ScalarType wanted, int64_t width) const {
    return dtype == wanted &&
           (tile.column_stride == static_cast<int64_t>(elementSize(wanted)) || width == 1);
  }

  Matrix from(int64_t row, int64_t column) const { return {tile.from(column, row), dtype}; }
  Matrix transposed() const { return {tile.transposed(), dtype}; }
  Matrix advanced(int64_t nbytes) const {
    return {{tile.data + nbytes, tile.column_stride, tile.row_stride}, dtype};
  }

  /// Copies and converts.
  void copy_to(const Matrix& to, Extent extent) const {
    Conversion(dtype, to.dtype, to.dtype)(to.tile, tile, extent);
  }

  Tile tile = {};
  ScalarType dtype = ScalarType::Undefined;
};

/// How the right side of a product is held and multiplied. The driver knows no more of it.
struct WeightFormat {
  /// That of a product of tensors of this dtype.
  static const WeightFormat& of(ScalarType dtype);

  const ProductLoops& loops() const {
    const ProductLoops* best = &active_loops(loops_by_target);
    while (best->otherwise != nullptr && !has_extension(best->needs)) best = best->otherwise;
    return *best;
  }
  /// Such a format is packed beforehand, and not by `pack`. See Note [Narrow weights].
  bool is_narrow() const { return narrow.bits > 0; }
  int64_t sum_size() const { return static_cast<int64_t>(elementSize(sums)); }
  int64_t weight_size() const { return static_cast<int64_t>(elementSize(held)); }

  /// What the left side is converted to, and the epilogue works on.
  ScalarType sums;
  /// The elements of a panel. Dense rows of this dtype can be multiplied where they lie.
  ScalarType held;
  /// Lays out `depth` rows of a matrix. See Note [Panels].
  void (*pack)(const WeightFormat& format, char* to, const Panels& panels, const Matrix& from,
               int64_t depth);
  const ProductLoops* const* loops_by_target;
  FormatSizes narrow = {};
};

}  // namespace at::inline mini::detail
