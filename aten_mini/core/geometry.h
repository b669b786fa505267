#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_options.h>

// Arithmetic on sizes and strides. Overflow is always an error.

namespace at::inline mini {

namespace detail {
[[noreturn]] AT_API void fail_index_overflow();
}

inline int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) detail::fail_index_overflow();
  return sum;
}

inline int64_t checked_mul(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) detail::fail_index_overflow();
  return product;
}

/// The product of `sizes`. Raises for a negative size or too high a rank.
AT_API int64_t checked_numel(IntArrayRef sizes);

/// The strides of a new tensor. Raises if the rank does not suit the format.
AT_API DimVector contiguous_strides(IntArrayRef sizes);
AT_API DimVector strides_for(IntArrayRef sizes, MemoryFormat format);

/// The dimensions of a channels-last format, innermost first; empty for another format or rank.
AT_API IntArrayRef channels_last_order(MemoryFormat format, size_t rank);

/// One bit for each of `dims`, which may count from the end. A repeated one is an error.
AT_API uint64_t dim_mask(IntArrayRef dims, int64_t rank, const char* argument = "dim");

/// `sizes` without the dimensions in the mask `dims` or, if `keepdim`, with size 1 there.
AT_API DimVector reduced_shape(IntArrayRef sizes, uint64_t dims, bool keepdim);

/// The bytes that a storage needs to hold such a tensor: 0 if it has no elements.
AT_API size_t storage_bytes(IntArrayRef sizes, IntArrayRef strides, int64_t storage_offset,
                            ScalarType dtype);

/// The shape to which both broadcast. Raises if there is none.
AT_API DimVector broadcast_shapes(IntArrayRef a, IntArrayRef b);

/// Whether `sizes` broadcasts to exactly `target`.
AT_API bool is_expandable_to(IntArrayRef sizes, IntArrayRef target);

}  // namespace at::inline mini
