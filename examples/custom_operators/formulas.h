#pragma once

#include <aten_mini/ops/formula.h>

namespace myops::formula {

using namespace at::formula;

struct Softsign {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T scale) const {
    return scale * x / (T(1) + abs(x));
  }
};

}  // namespace myops::formula
