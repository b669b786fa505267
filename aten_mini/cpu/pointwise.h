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

}  // namespace detail

namespace cpu {

/// Applies a formula over a bound iterator. The formula may be incomplete here; a loop file must
/// instantiate PointwiseKernel with the same arguments.
template <class Formula, Dtypes Set>
AT_INLINE void run_pointwise(const TensorIteratorBase& iter) {
  using Family = detail::PointwiseFamily<Formula, Set>;
  detail::run_pointwise(iter, detail::kLoopsByTarget<Family::template Kernel>);
}

}  // namespace cpu
}  // namespace at::inline mini
