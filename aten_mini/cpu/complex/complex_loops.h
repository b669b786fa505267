#pragma once

#include <aten_mini/cpu/loop_tables.h>

namespace at::inline mini::detail {

/// The loops of a formula's complex counterpart. complex_loops.cpp has the few that there are.
template <class Formula>
struct ComplexKernels {
  template <cpu::Target T>
  struct For {
    static const PointwiseLoops loops;
  };
};

}  // namespace at::inline mini::detail
