#pragma once

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// Whether two numbers have the same kind and bits.
bool are_identical(const Scalar& a, const Scalar& b);

/// All of a run's inputs that a plan depends on: dtypes, sizes, strides and the values of numbers.
class Signature {
 public:
  Signature() = default;
  Signature(const Graph& graph, TensorList inputs);

  /// Whether these are such inputs, on the CPU.
  bool matches(TensorList inputs) const;

 private:
  struct Input {
    ScalarType dtype;
    std::vector<int64_t> sizes_and_strides;
    std::optional<Scalar> number;
  };

  std::vector<Input> inputs_;
};

}  // namespace at::inline mini::runtime::detail
