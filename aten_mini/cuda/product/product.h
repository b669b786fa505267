#pragma once

#include <aten_mini/core/scalar.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::detail::gpu {

/// out = alpha * a * b + beta * addend, for matrices or for batches of them, of any strides. `a`
/// and `b` have the rank of `out`, but may have a batch of 1. `addend` broadcasts, and may be
/// undefined or `out` itself.
void multiply(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
              const Scalar& beta, const Scalar& alpha, const TensorBase& out);

/// The same with our own kernel, for what cuBLAS does not take. All have three dimensions, and the
/// batch of `out`.
void multiply_in_tiles(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                       const Scalar& beta, const Scalar& alpha, const TensorBase& out);

}  // namespace at::inline mini::detail::gpu
