#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cuda/launch.h>

namespace at::inline mini {

class TensorIteratorBase;

namespace detail::gpu {

/// The kernel of one formula and its compute dtype, by common dtype.
struct ReductionKernels {
  Kernel kernel[kNumScalarTypes];
  ScalarType compute[kNumScalarTypes];
  Dtypes dtypes;
};

AT_API void run_reduction(const TensorIteratorBase& iter, const ReductionKernels& kernels);

}  // namespace detail::gpu

namespace cuda {

/// Defined in reduction_loops.h.
template <class Formula, Dtypes Set, Target T>
struct ReductionKernel {
  static const detail::gpu::ReductionKernels& kernels();
};

/// Reduces the input of a bound iterator, whose device must be current. The formula may be
/// incomplete here; a .cu file must instantiate ReductionKernel with the same arguments.
template <class Formula, Dtypes Set>
AT_INLINE void run_reduction(const TensorIteratorBase& iter) {
  detail::gpu::run_reduction(iter, ReductionKernel<Formula, Set, kTarget>::kernels());
}

}  // namespace cuda
}  // namespace at::inline mini
