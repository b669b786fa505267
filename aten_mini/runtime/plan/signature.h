#pragma once

#include <aten_mini/runtime/graph/graph.h>
#include <aten_mini/runtime/plan/words.h>

namespace at::inline mini::runtime::detail {

/// The words of a plan's inputs, one after another. See Note [Sizes as words].
class Signature {
 public:
  /// For the whole graph, whose inputs have been checked. It keeps its memory.
  void assign(const Graph& graph, TensorList inputs);
  /// Whether these are such inputs, on the CPU.
  bool matches(const Graph& graph, TensorList inputs, Device device) const;

  void add_number(const Scalar& number);
  /// Unless it `is_placed`, the tensor counts as starting a storage that ends with it.
  void add_tensor(const Tensor& tensor, size_t storage, bool is_placed, int64_t shift);

  bool operator==(const Signature& other) const { return words == other.words; }
  void clear() {
    words.clear();
    ones = 0;
  }

  std::vector<int64_t> words;
  /// Tells which sizes are 1. Plans mostly differ in that.
  uint64_t ones = 0;
};

}  // namespace at::inline mini::runtime::detail
