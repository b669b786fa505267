#pragma once

#include <aten_mini/cpu/vec/exponential.h>
#include <aten_mini/cpu/vec/trigonometric.h>

// All of ops/elementary.h for vectors. In float64 it is the math library, lane by lane.

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

#define AT_BY_LANES(name)                                                            \
  template <class... Rest>                                                           \
  AT_INLINE Doubles name(Doubles first, Rest... rest) {                              \
    return map_lanes([](auto... x) { return formula::name(x...); }, first, rest...); \
  }

AT_BY_LANES(exp)
AT_BY_LANES(expm1)
AT_BY_LANES(log)
AT_BY_LANES(log1p)
AT_BY_LANES(log2)
AT_BY_LANES(log10)
AT_BY_LANES(pow)
AT_BY_LANES(sin)
AT_BY_LANES(cos)
AT_BY_LANES(tan)
AT_BY_LANES(asin)
AT_BY_LANES(acos)
AT_BY_LANES(atan)
AT_BY_LANES(atan2)
AT_BY_LANES(sinh)
AT_BY_LANES(cosh)
AT_BY_LANES(tanh)
AT_BY_LANES(asinh)
AT_BY_LANES(acosh)
AT_BY_LANES(atanh)
AT_BY_LANES(erf)

#undef AT_BY_LANES

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE
