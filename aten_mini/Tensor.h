#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <aten_mini/core/generator.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {

class Tensor;
using TensorList = ArrayRef<Tensor>;

/// A shared handle to an n-dimensional array, with the operators as its methods. Copying the handle
/// shares the tensor; `clone` copies the elements.
class AT_API Tensor : public TensorBase {
 public:
  constexpr Tensor() = default;
  explicit Tensor(TensorBase base) : TensorBase(std::move(base)) {}

  /// The value of a tensor with one element, as a `T`.
  template <class T>
  T item() const {
    return item().to<T>();
  }

  /// `select(0, index)`.
  Tensor operator[](int64_t index) const { return select(0, index); }

  Tensor cpu() const { return to(kCPU); }
  Tensor cuda() const { return to(kCUDA); }
  Tensor meta() const { return to(kMeta); }
  Tensor toType(ScalarType dtype) const { return to(dtype); }

#include <aten_mini/TensorMethods.inc>
};

}  // namespace at::inline mini
