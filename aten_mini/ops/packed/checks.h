#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/ops/convolution/window.h>

// What the meta functions of packed and of narrow operators share.

namespace at::inline mini::native {

inline bool is_float32_or_less(ScalarType dtype) {
  return dtype == kFloat || dtype == kBFloat16 || dtype == kHalf;
}

void check_rank(const TensorBase& tensor, int64_t rank, const char* name);

/// For a result of this shape. The residual's dtype is left to the caller.
void check_epilogue(IntArrayRef shape, const TensorBase& bias, const TensorBase& scale,
                    const TensorBase& shift, const TensorBase& residual, int64_t activation);

void check_row_index(const TensorBase& index);

/// The shape of a convolution's result.
DimVector convolved_shape(const TensorBase& input, IntArrayRef weight_shape, const Windows& windows,
                          int64_t groups);

}  // namespace at::inline mini::native
