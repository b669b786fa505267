#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cpu/complex/complex_loops.h>
#include <aten_mini/cpu/pointwise/pointwise.h>
#include <aten_mini/cpu/reduction/reduction.h>

// What the CPU runs in the place of a formula or a product. See Note [Complex tensors].

namespace at::inline mini {
namespace detail {

/// Reduces the real and the imaginary parts, each on their own.
AT_API void reduce_parts(const TensorIteratorBase& iter, const ReductionLoops* const* by_target);

/// out = alpha a b + beta addend, for matrices or batches of them. `addend` may be undefined.
void multiply_complex(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                      const Scalar& beta, const Scalar& alpha, const TensorBase& out);

}  // namespace detail

namespace cpu {

template <class Formula, Dtypes = Dtypes::Complex>
AT_INLINE void run_complex_pointwise(const TensorIteratorBase& iter) {
  using Kernels = detail::ComplexKernels<Formula>;
  detail::run_pointwise(iter, detail::kLoopsByTarget<Kernels::template For>);
}

/// For a linear formula.
template <class Formula, Dtypes Set>
AT_INLINE void run_complex_reduction(const TensorIteratorBase& iter) {
  using Family = detail::ReductionFamily<Formula, Set>;
  detail::reduce_parts(iter, detail::kLoopsByTarget<Family::template Kernel>);
}

}  // namespace cpu
}  // namespace at::inline mini
