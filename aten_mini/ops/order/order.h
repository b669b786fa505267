#pragma once

#include <aten_mini/core/check.h>
#include <aten_mini/core/tensor_base.h>

// What the meta functions, the impls and the composites of this family agree on.

namespace at::inline mini::native {

enum class Interpolation : uint8_t { Linear, Lower, Higher, Midpoint, Nearest };

Interpolation interpolation_named(std::string_view name);

inline void check_share(double q) { check(q >= 0 && q <= 1, "q must be from 0 to 1, got ", q); }

struct DistinctRequest {
  bool sorts;
  bool wants_inverse;
  bool wants_counts;
};

/// Checks the arguments of a `unique`, and counts the slices along `dim`, or else the elements.
int64_t count_of_slices(const TensorBase& self, std::optional<int64_t> dim);

/// Checks the arguments, of which `weights` may be undefined. It is int64 unless weights are added.
ScalarType bincount_dtype(const TensorBase& self, const TensorBase& weights, int64_t minlength);

}  // namespace at::inline mini::native
