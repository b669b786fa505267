#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/cpu/product/tasks.h>
#include <aten_mini/cpu/product/weight_format.h>

// The one driver of matrix products, for any dtype and strides: of eager calls, attention, packed
// layers and convolutions. Operands are converted and packed block by block, so neither a
// transposition nor a 16-bit dtype costs a whole copy.

namespace at::inline mini::detail {

/// out = alpha left right + beta addend. Without an addend, or with a beta of 0, that term is left
/// out. The addend may be `out`.
struct Product {
  Matrix out;
  Matrix left;
  Matrix right;
  Matrix addend = {};
  /// Where its columns start in the operands of `ProductShape::epilogue`.
  int64_t first_channel = 0;
};

/// A left side that is in memory only in pieces, such as the patches of an image.
struct Gather {
  /// Calls `use` with some rows of one product, in the form that the format's loops want.
  FunctionRef<void(int64_t product, Range rows, FunctionRef<void(const LeftRows&)> use)> visit;
  /// The most rows whose elements fit the cache, and the distinct elements of each.
  int64_t most_rows;
  int64_t elements_each;
};

/// Vectors with an entry for each row of the left side, which may be undefined.
struct RowTerms {
  const TensorBase& scales;
  const TensorBase& zero_points;
};

/// What some products have in common.
struct ProductShape {
  int64_t m;
  int64_t n;
  int64_t k;
  Scalar alpha = 1;
  Scalar beta = 1;
  /// If given, each right side is packed in this format, and only its address counts.
  const WeightFormat* packed = nullptr;
  /// Only with `packed`, and an alpha of 1: the operands for each column and the activation; and
  /// what takes the place of each left side.
  const Epilogue* epilogue = nullptr;
  const Gather* gather = nullptr;
  /// Only with a narrow format: as in a ProductBlock; and how a dense output of bytes is rounded.
  uint32_t zero_point = 0;
  const Rounding* rounding = nullptr;
  /// Only with Format::Int4Sums.
  const RowTerms* row_terms = nullptr;
};

/// Works out `count` products of one shape and layout, on all threads. The result does not depend
/// on their number. Floats add up in their compute dtype, and integers wrap.
void multiply(const ProductShape& shape, int64_t count, FunctionRef<Product(int64_t)> product);

/// One product, on the caller's thread.
void multiply_here(const ProductShape& shape, const Product& product);

/// c = a b without any planning, if the matrices are small, contiguous and float32. Says whether.
bool try_multiply_small(const TensorBase& a, const TensorBase& b, const TensorBase& c);

/// Packs a whole right side of `depth` x `columns`, on all threads. `to` has room for kPackedSlack
/// more elements.
void pack_matrix(const WeightFormat& format, char* to, const Matrix& from, int64_t depth,
                 int64_t columns);

}  // namespace at::inline mini::detail
