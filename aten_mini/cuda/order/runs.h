#pragma once

#include <aten_mini/core/tensor_base.h>

// The kernels of `unique`. `order` is a permutation of the rows of a contiguous matrix, or
// undefined for the rows as they lie.

namespace at::inline mini::detail::gpu {

/// A matrix with one int64 for each two neighbouring columns, which sorts as the pair does.
TensorBase pair_columns(const TensorBase& rows);

/// For each row in that order, whether it differs from the one before. NaN equals nothing.
TensorBase mark_run_starts(const TensorBase& rows, const TensorBase& order);

/// From the running sums of those marks, writes the number of each row's run to the dense
/// `inverse`.
void write_run_numbers(const TensorBase& sums, const TensorBase& order, const TensorBase& inverse);

/// `starts` has one more element than `lengths`: where the last run ends.
void write_run_lengths(const TensorBase& starts, const TensorBase& lengths);

}  // namespace at::inline mini::detail::gpu
