#pragma once

#include <aten_mini/core/tensor_base.h>

// The running sums of a mask number its true elements, and a search in them finds the nth one.

namespace at::inline mini::detail::gpu {

/// The running counts of the elements that are not 0, in row-major order, once `mask` is broadcast.
TensorBase number_true(const TensorBase& mask, IntArrayRef shape);

/// The last of some running sums, or 0. It waits for the device.
int64_t read_last(const TensorBase& sums);

/// Row n of `out` gets the coordinates in `shape` of the nth true element, or else `filler`.
void write_coordinates(const TensorBase& sums, IntArrayRef shape, int64_t filler,
                       const TensorBase& out);

/// The places in `sums` of the first `count` true elements. Past the last one, they are its size.
TensorBase true_positions(const TensorBase& sums, int64_t count);

}  // namespace at::inline mini::detail::gpu
