#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::native {

/// The sizes before the last two.
inline IntArrayRef batch_sizes(const TensorBase& matrices) {
  return matrices.sizes().slice(0, matrices.sizes().size() - 2);
}

/// Whether the right `sides` of equations are one vector, or one for each matrix.
bool holds_vectors(const TensorBase& sides, const TensorBase& matrices);

void check_matrices(const TensorBase& tensor, const char* name);
void check_square(const TensorBase& tensor, const char* name);

}  // namespace at::inline mini::native
