#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {

/// The elements of a CPU tensor with N dimensions, as `a[i][j]`. It borrows the tensor, and checks
/// no index.
template <class T, size_t N>
class TensorAccessor {
 public:
  static_assert(N > 0, "a 0-dim tensor is read with item()");

  TensorAccessor(T* data, const int64_t* sizes, const int64_t* strides)
      : data_(data), sizes_(sizes), strides_(strides) {}

  explicit TensorAccessor(const TensorBase& tensor)
      : TensorAccessor(tensor.data_ptr<T>(), tensor.sizes().data(), tensor.strides().data()) {
    check(tensor.dim() == N, "accessor: the tensor must have ", N, " dimensions, got shape ",
          tensor.sizes());
    check(tensor.is_cpu(), "accessor: the tensor must be on the CPU, got ", tensor.device());
  }

  /// An element, or an accessor with one dimension less.
  decltype(auto) operator[](int64_t index) const {
    if constexpr (N == 1) {
      return data_[index * strides_[0]];
    } else {
      return TensorAccessor<T, N - 1>(data_ + index * strides_[0], sizes_ + 1, strides_ + 1);
    }
  }

  T* data() const { return data_; }
  IntArrayRef sizes() const { return {sizes_, N}; }
  IntArrayRef strides() const { return {strides_, N}; }
  int64_t size(int64_t dim) const { return sizes_[dim]; }
  int64_t stride(int64_t dim) const { return strides_[dim]; }

 private:
  T* data_;
  const int64_t* sizes_;
  const int64_t* strides_;
};

}  // namespace at::inline mini
