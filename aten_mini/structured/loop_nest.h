#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {

/// The most tensors that one loop walks: an output and four inputs.
inline constexpr int kMaxOperands = 5;

namespace detail {

/// The stride of `tensor` along dimension `dim` of a `shape` to which it broadcasts.
inline int64_t broadcast_stride(const TensorBase& tensor, IntArrayRef shape, int64_t dim) {
  const int64_t own = dim - (static_cast<int64_t>(shape.size()) - tensor.dim());
  return own >= 0 && tensor.sizes()[own] == shape[dim] ? tensor.strides()[own] : 0;
}

}  // namespace detail

/// The loops that visit several tensors in step, innermost first. Dimensions of size 1 are dropped
/// and those that continue one another in every operand are merged. Operand 0 is the output.
struct AT_API LoopNest {
  struct Loop {
    int64_t size;
    /// In bytes, for each operand; 0 where it is broadcast or, for an output, reduced.
    int64_t strides[kMaxOperands];
  };

  /// In the order of the output's memory. The other operands must broadcast to its shape. A
  /// dimension along which no operand moves is visited once.
  void build_pointwise(ArrayRef<const TensorBase*> operands);

  /// In row-major order of the output's indices, for work that depends on an element's position.
  void build_row_major(ArrayRef<const TensorBase*> operands);

  /// The reduced dimensions (the bits of `reduced_dims`) and then the kept ones, at least one loop
  /// of each, and each group in the order of the input's memory. The output may have the reduced
  /// dimensions with size 1, or lack them all.
  void build_reduction(const TensorBase& output, const TensorBase& input, uint64_t reduced_dims);

  /// The number of loops: at least 1, even for a single element.
  int depth;
  /// How many of the first loops are reduced.
  int reduced_depth;
  int operand_count;
  /// The product of all sizes. If it is 0, a pointwise nest has one loop of size 0.
  int64_t numel;
  Loop loops[kMaxDims + 1];
};

}  // namespace at::inline mini
