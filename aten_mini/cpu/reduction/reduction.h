#pragma once

#include <aten_mini/cpu/loop_tables.h>

namespace at::inline mini {

class TensorIteratorBase;

namespace detail {

AT_API void run_reduction(const TensorIteratorBase& iter, const ReductionLoops* const* by_target);

template <class Formula, Dtypes Set>
struct ReductionFamily {
  template <cpu::Target T>
  using Kernel = cpu::ReductionKernel<Formula, Set, T>;
};

}  // namespace detail

namespace cpu {

/// Reduces the input of a bound iterator. The formula may be incomplete here; a loop file must
/// instantiate ReductionKernel with the same arguments.
template <class Formula, Dtypes Set>
AT_INLINE void run_reduction(const TensorIteratorBase& iter) {
  using Family = detail::ReductionFamily<Formula, Set>;
  detail::run_reduction(iter, detail::kLoopsByTarget<Family::template Kernel>);
}

}  // namespace cpu
}  // namespace at::inline mini
