#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cuda/launch.h>

namespace at::inline mini {

class TensorIteratorBase;

namespace detail::gpu {

/// The kernels of one formula, by common dtype; null for a dtype that it lacks.
struct PointwiseKernels {
  Kernel dense[kNumScalarTypes];
  Kernel general[kNumScalarTypes];
  /// Null unless the formula is cheap.
  Kernel flat_halves;
  Dtypes dtypes;
  int arity;
  /// How many of the last arguments the formula declares to be constants.
  int constants;
  bool is_predicate;
};

AT_API void run_pointwise(const TensorIteratorBase& iter, const PointwiseKernels& kernels);

}  // namespace detail::gpu

namespace cuda {

/// Defined in pointwise_loops.h.
template <class Formula, Dtypes Set, Target T>
struct PointwiseKernel {
  static const detail::gpu::PointwiseKernels& kernels();
};

/// Applies a formula over a bound iterator, whose device must be current. The formula may be
/// incomplete here; a .cu file must instantiate PointwiseKernel with the same arguments.
template <class Formula, Dtypes Set>
AT_INLINE void run_pointwise(const TensorIteratorBase& iter) {
  detail::gpu::run_pointwise(iter, PointwiseKernel<Formula, Set, kTarget>::kernels());
}

}  // namespace cuda
}  // namespace at::inline mini
