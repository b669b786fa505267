#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_options.h>

// Arithmetic on sizes and strides. Overflow is always an error.

namespace at::inline mini {

/// The product of `sizes`. Raises for a negative size or too high a rank.
AT_API int64_t checked_numel(IntArrayRef sizes);

/// The strides of a new tensor. Raises if the rank does not suit the format.
AT_API DimVector contiguous_strides(IntArrayRef sizes);
AT_API DimVector strides_for(IntArrayRef sizes, MemoryFormat format);

/// The bytes that a storage needs to hold such a tensor: 0 if it has no elements.
AT_API size_t storage_bytes(IntArrayRef sizes, IntArrayRef strides, int64_t storage_offset,
                            ScalarType dtype);

/// The shape to which both broadcast. Raises if there is none.
AT_API DimVector broadcast_shapes(IntArrayRef a, IntArrayRef b);

/// Whether `sizes` broadcasts to exactly `target`.
AT_API bool is_expandable_to(IntArrayRef sizes, IntArrayRef target);

}  // namespace at::inline mini
