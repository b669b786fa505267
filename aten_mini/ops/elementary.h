#pragma once

#include <aten_mini/ops/formula.h>

// The elementary functions of formulas. On numbers they are the math library's. The CPU's vector
// forms are in cpu/vec/, and docs/semantics.md gives their error bounds.

#ifdef __CUDACC__
#define AT_MATH(name) ::name
#else
#define AT_MATH(name) __builtin_##name
#endif

#define AT_UNARY(name)                                               \
  AT_HOST_DEVICE float name(float x) { return AT_MATH(name##f)(x); } \
  AT_HOST_DEVICE double name(double x) { return AT_MATH(name)(x); }

namespace at::inline mini::formula {

AT_UNARY(exp)
AT_UNARY(exp2)
AT_UNARY(expm1)
AT_UNARY(log)
AT_UNARY(log1p)
AT_UNARY(log2)
AT_UNARY(log10)
AT_UNARY(sin)
AT_UNARY(cos)
AT_UNARY(tan)
AT_UNARY(asin)
AT_UNARY(acos)
AT_UNARY(atan)
AT_UNARY(sinh)
AT_UNARY(cosh)
AT_UNARY(tanh)
AT_UNARY(asinh)
AT_UNARY(acosh)
AT_UNARY(atanh)
AT_UNARY(erf)

AT_HOST_DEVICE float atan2(float y, float x) { return AT_MATH(atan2f)(y, x); }
AT_HOST_DEVICE double atan2(double y, double x) { return AT_MATH(atan2)(y, x); }
AT_HOST_DEVICE float pow(float x, float y) { return AT_MATH(powf)(x, y); }
AT_HOST_DEVICE double pow(double x, double y) { return AT_MATH(pow)(x, y); }

template <class T>
AT_HOST_DEVICE T infinity() {
  return T(__builtin_huge_val());
}

}  // namespace at::inline mini::formula

#undef AT_UNARY
#undef AT_MATH
