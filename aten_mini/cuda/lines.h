#pragma once

#include <aten_mini/core/check.h>
#include <aten_mini/core/tensor_base.h>
#include <aten_mini/cuda/indexer.h>
#include <aten_mini/cuda/operand.h>

namespace at::inline mini::detail::gpu {

/// A tensor whose elements are read and written as `compute`. An undefined one is the number 0.
inline Operand operand_of(const TensorBase& tensor, ScalarType compute) {
  if (!tensor.defined()) return Operand::number(0, compute, compute);
  return Operand::tensor(tensor.raw_data(), tensor.dtype(), compute, compute);
}

/// The lines along one dimension of N tensors, which have the first one's size along each other
/// dimension, or 1. With a `dim` of -1, each element is a line. An undefined tensor has offsets of
/// 0.
template <int N>
struct Lines {
  static constexpr int kMostLoops = 16;

  Lines(const TensorBase* const (&tensors)[N], int64_t dim) {
    const TensorBase& first = *tensors[0];
    const auto strides_along = [&](int64_t d, int64_t (&strides)[N]) {
      for (int i = 0; i < N; ++i) {
        const TensorBase& tensor = *tensors[i];
        const bool moves = tensor.defined() && d >= 0 && d < tensor.dim() && tensor.sizes()[d] > 1;
        strides[i] = moves ? tensor.strides()[d] * tensor.element_size() : 0;
      }
    };
    strides_along(dim, steps);
    length = dim >= 0 && dim < first.dim() ? first.sizes()[dim] : 1;
    // Dimensions that follow one another in memory are one loop.
    int64_t size = 1;
    int64_t inner[N] = {};
    int loops = 0;
    for (int64_t d = first.dim() - 1; d >= 0 && count > 0; --d) {
      if (d == dim || first.sizes()[d] == 1) continue;
      int64_t strides[N];
      strides_along(d, strides);
      bool follows = size > 1;
      for (int i = 0; i < N; ++i) follows &= strides[i] == inner[i] * size;
      if (!follows) {
        check(++loops <= kMostLoops, "on CUDA, at most ", kMostLoops, " dimensions can lie apart");
        if (size > 1) indexer.add_loop(size, inner);
        size = 1;
        for (int i = 0; i < N; ++i) inner[i] = strides[i];
      }
      size *= first.sizes()[d];
      count *= first.sizes()[d];
    }
    indexer.add_loop(size > 0 ? size : 1, inner);
  }

  /// From the number of a line, in row-major order, to the bytes before it in each tensor.
  Indexer<N, kMostLoops> indexer;
  int64_t count = 1;
  /// In the first tensor.
  int64_t length;
  /// In bytes, from one element of a line to the next.
  int64_t steps[N];
};

}  // namespace at::inline mini::detail::gpu
