#pragma once

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini {

/// An iterator whose inputs are views that its meta function makes of the arguments.
class ViewIteratorBase : public TensorIteratorBase {
 protected:
  /// A view of `base`, `offset` elements on, which lives as long as this object. There may be two.
  const TensorBase* view_of(const TensorBase& base, IntArrayRef sizes, IntArrayRef strides,
                            int64_t offset = 0) {
    TensorBase& view = views_[views_[0].defined() ? 1 : 0];
    view = detail::make_view(base, sizes, strides, base.storage_offset() + offset);
    return &view;
  }

 private:
  TensorBase views_[2];
};

}  // namespace at::inline mini
