#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <aten_mini/core/generator.h>
#include <aten_mini/core/tensor_accessor.h>

namespace at::inline mini {

class Tensor;
using TensorList = ArrayRef<Tensor>;

namespace indexing {
class TensorIndex;
}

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

  /// Raises unless the tensor is on the CPU, with N dimensions and elements of type T.
  template <class T, size_t N>
  TensorAccessor<T, N> accessor() const& {
    return TensorAccessor<T, N>(*this);
  }
  template <class T, size_t N>
  TensorAccessor<T, N> accessor() && = delete;

  /// Python's `tensor[...]` and `tensor[...] = value`, from <aten_mini/ops/tensor_indexing.h>.
  inline Tensor index(ArrayRef<indexing::TensorIndex> indices) const;
  inline Tensor index(std::initializer_list<indexing::TensorIndex> indices) const;
  inline Tensor& index_put_(ArrayRef<indexing::TensorIndex> indices, const Tensor& value) const;
  inline Tensor& index_put_(ArrayRef<indexing::TensorIndex> indices, const Scalar& value) const;
  inline Tensor& index_put_(std::initializer_list<indexing::TensorIndex> indices,
                            const Tensor& value) const;

  Tensor cpu() const { return to(kCPU); }
  Tensor cuda() const { return to(kCUDA); }
  Tensor meta() const { return to(kMeta); }
  Tensor toType(ScalarType dtype) const { return to(dtype); }

#include <aten_mini/TensorMethods.inc>
};

}  // namespace at::inline mini
