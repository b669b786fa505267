#pragma once

#include <aten_mini/cpu/product/product.h>

namespace at::inline mini::detail {

/// How one shape and layout of product is cut into blocks that fit the cache. It does not depend on
/// the number of threads.
struct Blocking {
  /// Where the loops find the right side.
  enum class Way : uint8_t {
    /// In the panels that the caller packed.
    Packed,
    /// In panels that are packed block by block.
    Packing,
    /// In its rows, where they lie or else converted.
    Rows,
    /// In its columns, likewise.
    Columns,
  };

  /// `model` stands for all the products.
  Blocking(const ProductShape& shape, const Product& model, const WeightFormat& format,
           const Panels& panels);

  Way way = Way::Packing;
  /// Whether the right side's rows or columns are converted; or its narrow panels, to floats.
  bool converts = false;
  /// Whether its rows come from memory in long streams.
  bool streams = false;
  /// Whether those of the left side are converted, and those of the output.
  bool stages_left;
  bool stages_out;
  /// Whether the addend is first copied to where the sums end.
  bool stages_addend;
  /// Whether the partial sums have a place of their own, as they must if the addend is in the
  /// output.
  bool keeps_partial_sums = false;
  bool has_heavy_weights;
  /// As in a ProductBlock.
  bool rounds_to_halves = false;

  /// The most of each that a block has.
  int64_t depth;
  int64_t panels;
  int64_t rows;
};

/// Whether the transposed product is quicker.
bool prefers_transposed(const ProductShape& shape, const Product& product, int64_t lanes);

}  // namespace at::inline mini::detail
