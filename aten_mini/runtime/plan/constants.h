#pragma once

#include <aten_mini/runtime/plan/trace.h>
#include <aten_mini/runtime/plan/weight_store.h>

namespace at::inline mini::runtime::detail {

/// Sets `Buffer::is_constant`. A buffer is constant if only constant steps write it, all before any
/// other step reads it, and shapes have no part in it. A step is constant if it is not random and
/// touches only constant buffers.
void find_constants(Trace& trace);

/// After `find_constants`.
inline bool is_constant(const Trace& trace, const Step& step) {
  return !step.writes.empty() && trace.buffers[step.writes[0]].is_constant;
}

/// Takes the constant steps out of the trace. The buffers that they write become Folded.
std::vector<Step> split_off_constants(Trace& trace);

/// The CPU tensor that a Meta tensor of a trace stands for, when its buffer is in `storage`.
Tensor placed_in(const Storage& storage, const Tensor& tensor);

/// Puts the name of a step's node before the message of the Error being handled, and rethrows it.
[[noreturn]] void rethrow_from_step(const Graph& graph, const Step& step);

/// Runs constant steps on the CPU, one call at a time. Buffers are allocated as they come up.
class Evaluator {
 public:
  Evaluator(const Graph& graph, WeightStore& weights, const Trace& trace)
      : graph_(graph), weights_(weights), trace_(trace) {}

  void run(const Step& step);
  Tensor value_of(const Tensor& tensor);

  void place(BufferId id, StoredValue value) { storages_[id] = std::move(value); }
  void release(BufferId id) { storages_.erase(id); }

 private:
  const Graph& graph_;
  WeightStore& weights_;
  const Trace& trace_;
  std::unordered_map<BufferId, StoredValue> storages_;
};

}  // namespace at::inline mini::runtime::detail
