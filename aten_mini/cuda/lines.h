#pragma once

#include <aten_mini/cuda/operand.h>
#include <aten_mini/cuda/walk.h>

namespace at::inline mini::detail::gpu {

/// A tensor whose elements are read and written as `compute`. An undefined one is the number 0.
inline Operand operand_of(const TensorBase& tensor, ScalarType compute) {
  if (!tensor.defined()) return Operand::number(0, compute, compute);
  return Operand::tensor(tensor.raw_data(), tensor.dtype(), compute, compute);
}

/// The lines along one dimension of N tensors, which have the first one's size along each other
/// dimension, or 1. They are numbered in row-major order. With a `dim` of -1, each element is a
/// line.
template <int N>
struct Lines : Walk<N> {
  Lines(const TensorBase* const (&tensors)[N], int64_t dim) : Walk<N>(tensors, dim, true) {}
};

}  // namespace at::inline mini::detail::gpu
