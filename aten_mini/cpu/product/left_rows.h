#pragma once

#include <aten_mini/cpu/product/product.h>

// A narrow format's loops want the left side in a form of their own, in whole blocks.

namespace at::inline mini::detail {

int64_t converted_bytes(const WeightFormat& format, int64_t depth);

/// Whether rows of this depth have that form as they lie.
bool is_converted(const WeightFormat& format, const Matrix& rows, int64_t depth);

/// The rows follow one another in `to`.
void convert_rows(const WeightFormat& format, char* to, Matrix from, Extent extent);

/// Calls `use` with some rows of a product's left side in that form.
void with_converted_rows(const ProductShape& shape, const Matrix& left, Range rows,
                         FunctionRef<void(const LeftRows&)> use);

}  // namespace at::inline mini::detail
