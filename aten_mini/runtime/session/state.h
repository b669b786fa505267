#pragma once

#include <aten_mini/cuda/run_queue.h>
#include <aten_mini/runtime/session/holdings.h>

namespace at::inline mini::runtime::detail {

/// Copies of the weights that runs write to, for one Session or for partners.
class State {
 public:
  /// They must outlive its use.
  explicit State(Holdings& holdings);

  Device device() const { return device_; }
  /// For all that uses the buffers. Null on the CPU.
  at::detail::gpu::Timeline* timeline() const { return timeline_.get(); }

  /// For a weight that is mutated.
  const Storage& storage_of(const Weight& weight) const {
    return copies_[weight.state_index].storage;
  }
  bool holds(const Tensor& tensor) const;

  /// One for each of `Holdings::buffers`.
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

  Device device_;
  std::unique_ptr<at::detail::gpu::Timeline> timeline_;
  ArrayRef<Weight> buffers_;
  std::vector<Copy> copies_;
};

/// Whether the exception being handled is one that the exported module would raise at the same
/// place, as for an index out of range. Such a failure leaves the state as it leaves the module's.
bool is_models_own_failure();

/// Whether a run reads or writes any of the state.
AT_API bool has_state(const Graph& graph);

}  // namespace at::inline mini::runtime::detail
