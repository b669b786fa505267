#pragma once

#include <aten_mini/core/tensor_base.h>

// Making and reshaping tensor headers, below the dispatcher.

namespace at::inline mini {

/// A 0-dim CPU tensor that stands for a plain number: in type promotion only its kind counts.
AT_API TensorBase wrapped_number(const Scalar& value);

/// A tensor over an existing storage. Raises if it would reach outside.
AT_API TensorBase tensor_from_storage(Storage storage, ScalarType dtype, IntArrayRef sizes,
                                      IntArrayRef strides, int64_t storage_offset = 0);

namespace detail {

/// New tensors with uninitialised elements.
AT_API TensorBase allocate_contiguous(IntArrayRef sizes, ScalarType dtype, Device device);
AT_API TensorBase allocate_strided(IntArrayRef sizes, IntArrayRef strides, ScalarType dtype,
                                   Device device);
/// With the sizes and strides of `model`, which must be dense.
AT_API TensorBase allocate_like(const TensorBase& model, ScalarType dtype, Device device);

/// Another view of the storage of `base`. The caller vouches that it stays inside.
AT_API TensorBase make_view(const TensorBase& base, IntArrayRef sizes, IntArrayRef strides,
                            int64_t storage_offset);

/// Raises if `resize` with these arguments would be refused.
AT_API void check_can_resize(const TensorBase& tensor, IntArrayRef sizes, IntArrayRef strides);

/// Gives `tensor` a new geometry at its present offset, and grows its storage if needed.
AT_API void resize(const TensorBase& tensor, IntArrayRef sizes, IntArrayRef strides);

}  // namespace detail
}  // namespace at::inline mini
