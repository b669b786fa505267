#pragma once

#include <aten_mini/cpu/loop_tables.h>

namespace at::inline mini {

class TensorIteratorBase;

namespace detail {

AT_API void run_pointwise(const TensorIteratorBase& iter, const PointwiseLoops* const* by_target);

template <class Formula, Dtypes Set>
struct PointwiseFamily {
  template <cpu::Target T>
  using Kernel = cpu::PointwiseKernel<Formula, Set, T>;
};

template <class Formula, Dtypes Set>
AT_INLINE const PointwiseLoops* const* pointwise_loops() {
  return kLoopsByTarget<PointwiseFamily<Formula, Set>::template Kernel>;
}

}  // namespace detail

namespace cpu {

/// Applies a formula over a bound iterator. The formula may be incomplete here; a loop file must
/// instantiate PointwiseKernel with the same arguments.
template <class Formula, Dtypes Set>
AT_INLINE void run_pointwise(const TensorIteratorBase& iter) {
  detail::run_pointwise(iter, detail::pointwise_loops<Formula, Set>());
}

}  // namespace cpu
}  // namespace at::inline mini
