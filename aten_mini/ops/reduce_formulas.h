#pragma once

#include <aten_mini/ops/formula.h>

// Note [Reduction formulas]
// A reduction is an empty struct with these member templates, over T as in Note [Formulas]:
//
//   T identity()                             the result for no elements, before `finish`
//   T map(T x, T constants...)               optional: applied to each element
//   T combine(T a, T b)                      associative and commutative, up to rounding
//   T finish(T total, T count, T constants...)   optional: applied to each result
//
// `map` and `finish` take either all of the operator's constants or none. A formula whose totals of
// zeros and ones could wrap in 8 bits sets `kCountsBools`, and then reduces bools in int64.

namespace at::inline mini::formula {

struct Sum {
  static constexpr bool kCountsBools = true;

  template <class T>
  AT_HOST_DEVICE T identity() const {
    return T(0);
  }
  template <class T>
  AT_HOST_DEVICE T combine(T a, T b) const {
    return a + b;
  }
};

}  // namespace at::inline mini::formula
