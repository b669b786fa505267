#pragma once

#include <aten_mini/ops/element.h>
#include <aten_mini/ops/formula.h>

namespace myops::formula {

using namespace at::formula;

struct Softsign {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T scale) const {
    return scale * x / (T(1) + abs(x));
  }
};

template <class T>
struct Pick {
  static void meta(at::ElementMetaBase& op, const at::TensorBase& self,
                   const at::TensorBase& index) {
    at::check(self.dim() == 2 && index.dim() == 2 && index.size(0) == self.size(0),
              "self and index must be matrices of one height, got ", self.sizes(), " and ",
              index.sizes());
    at::check(index.dtype() == at::kLong, "index must be int64, got ", index.dtype());
    op.set_output_contiguous(0, index.sizes(), self.options());
  }

  AT_HOST_DEVICE T operator()(const auto& at) const {
    const int64_t column = index[at];
    return at.check_index(column, self.size(1)) ? self.along(1, column, at) : T();
  }

  Input<T> self;
  Input<int64_t> index;
};

}  // namespace myops::formula
