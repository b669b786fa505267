#pragma once

#include <aten_mini/core/geometry.h>
#include <aten_mini/ops/element.h>

namespace at::inline mini::formula {

template <class T>
class Gather {
 public:
  Gather(const TensorBase& self, int64_t dim, const TensorBase& index, bool /*sparse_grad*/)
      : self_(self),
        index_(index),
        dim_(wrap_dim(dim, self.dim())),
        size_(self.dim() == 0 ? 1 : self.size(dim)) {}

  AT_HOST_DEVICE T operator()(const auto& at) const {
    const int64_t i = index_[at];
    return at.check_index(i, size_) ? self_.along(dim_, i, at) : T();
  }

 private:
  Input<T> self_;
  Indices<> index_;
  int64_t dim_;
  int64_t size_;
};

}  // namespace at::inline mini::formula
