#pragma once

#include <aten_mini/runtime/plan/weight_store.h>

namespace at::inline mini::runtime::detail {

/// A Session's copies of the weights that runs write to.
class State {
 public:
  /// The graph must outlive it.
  State(const Graph& graph, WeightStore& store);

  bool is_empty() const { return copies_.empty(); }
  /// For a weight that is mutated.
  const Storage& storage_of(const Weight& weight) const;
  bool holds(const Tensor& tensor) const;

  /// One for each of `mutable_weights`.
  std::vector<Tensor> tensors() const;
  void reset();
  void load(TensorList values);

  /// Whether a run was ended from outside after some of its writes, and before others.
  bool is_half_written = false;

 private:
  struct Copy {
    Storage storage;
    StoredValue initial;
  };

  const Graph& graph_;
  /// By the identity of the weight's Meta storage.
  std::map<const void*, Copy> copies_;
};

/// Whether the exception being handled is one that the exported module would raise at the same
/// place, as for an index out of range. Such a failure leaves the state as it leaves the module's.
bool is_models_own_failure();

/// The weights that runs write to, in the file's order and with each name once.
AT_API std::vector<const Weight*> mutable_weights(const Graph& graph);

}  // namespace at::inline mini::runtime::detail
