#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cpu/tile.h>

// Matrix products of any dtype and strides. Operands are converted and packed block by block, so
// neither a transposition nor a 16-bit dtype costs a whole copy.

namespace at::inline mini::detail {

struct Matrix {
  /// The last two dimensions of `tensor`, which broadcast if they have size 1 or are missing.
  static Matrix of(const TensorBase& tensor);

  Matrix from(int64_t row, int64_t column) const { return {tile.from(column, row), dtype}; }
  Matrix transposed() const { return {tile.transposed(), dtype}; }
  Matrix advanced(int64_t nbytes) const {
    return {{tile.data + nbytes, tile.column_stride, tile.row_stride}, dtype};
  }

  Tile tile = {};
  ScalarType dtype = ScalarType::Undefined;
};

/// Makes up a B that is not in memory: writes the piece of `extent` at (`row`, `column`) to `to`,
/// in the compute dtype.
using MatrixSource =
    FunctionRef<void(int64_t product, int64_t row, int64_t column, Extent extent, const Tile& to)>;

/// c = alpha a b + beta addend. Without an addend, or with a beta of 0, that term is left out.
struct Product {
  Matrix c;
  Matrix a;
  Matrix b;
  Matrix addend = {};
};

struct ProductShape {
  int64_t m;
  int64_t n;
  int64_t k;
  Scalar alpha = 1;
  Scalar beta = 1;
  /// Takes the place of each product's `b`.
  const MatrixSource* source = nullptr;
};

/// Works out `count` products of one shape and layout, on all threads. The result does not depend
/// on their number. Floats add up in their compute dtype, and integers wrap.
void multiply(const ProductShape& shape, int64_t count, FunctionRef<Product(int64_t)> product);

/// c = a b without any planning, if the matrices are small, contiguous and float32. Says whether.
bool try_multiply_small(const TensorBase& a, const TensorBase& b, const TensorBase& c);

/// One product, on the caller's thread.
void multiply_here(const ProductShape& shape, const Product& product);

}  // namespace at::inline mini::detail
