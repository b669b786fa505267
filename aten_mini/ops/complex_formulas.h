#pragma once

#include <aten_mini/ops/formula.h>

namespace at::inline mini::formula {

/// Of a real number.
struct Angle : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return select(x < T(0), T(3.14159265358979323846), select(x >= T(0), T(0), x));
  }
};

}  // namespace at::inline mini::formula
