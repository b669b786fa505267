#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/cpu/tile/tile.h>
#include <aten_mini/structured/loop_nest.h>

// For operators that need a whole line of elements at once: softmax, normalisations, sorting. Their
// kernels see dense lines of one dtype. Lines that are strided or of another dtype are staged, many
// at a time, so that an outer dimension becomes an inner one by vectorised transposition.

namespace at::inline mini::detail {

struct LineOperand {
  const TensorBase& tensor;
  /// What the kernel sees.
  ScalarType dtype;
  bool is_output;
  /// The dtype to which an input is rounded on its way.
  ScalarType via = dtype;
};

inline LineOperand reading(const TensorBase& tensor, ScalarType dtype) {
  return {tensor, dtype, false};
}
inline LineOperand writing(const TensorBase& tensor, ScalarType dtype) {
  return {tensor, dtype, true};
}

/// One line of each operand; null for an undefined tensor.
struct Lines {
  template <class T>
  T* get(int operand) const {
    return reinterpret_cast<T*>(data[operand]);
  }

  char* data[kMaxOperands];
};

/// Calls `kernel`, from several threads, for each index of the dimensions that are not in `dims`.
/// A line is an operand's elements along `dims`, in row-major order; lengths may differ. The first
/// operand is an input, to which the others broadcast outside `dims`. One of lower rank lacks them.
void for_each_line(uint64_t dims, std::initializer_list<LineOperand> operands,
                   FunctionRef<void(const Lines&)> kernel);

/// The same for `count` lines at a time, which are the rows of a tile for each operand.
void for_blocks_of_lines(uint64_t dims, std::initializer_list<LineOperand> operands,
                         FunctionRef<void(const Tile* tiles, int64_t count)> kernel);

/// The loops over the first elements of the lines along `dim`, of two tensors of one shape.
LoopNest nest_of_line_starts(const TensorBase& output, const TensorBase& input, int64_t dim);

}  // namespace at::inline mini::detail
