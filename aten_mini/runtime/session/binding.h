#pragma once

#include <aten_mini/core/call_context.h>
#include <aten_mini/core/reclaimable_block.h>
#include <aten_mini/runtime/plan/layout.h>
#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/session.h>
#include <aten_mini/runtime/session/kernel.h>

namespace at::inline mini::runtime::detail {

/// A Session's use of one Plan, at the sizes of its latest run: tensors for the steps, their
/// prepared calls, and their places in the arena.
class Binding {
 public:
  using Arena = at::detail::ReclaimableBlock;

  /// At the plan's own sizes. The graph and the state must outlive it.
  Binding(const Graph& graph, std::shared_ptr<const Plan> plan, State& state);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding();

  /// Takes the sizes of other inputs, from the words that a Replay gave for them, in the memory
  /// that it has. False if a kernel cannot run there; it then has no inputs until it is bound
  /// again.
  bool bind(const Signature& inputs, const int64_t* words);
  /// For inputs at which the steps are as they are.
  void bind(const Signature& inputs) { inputs_ = inputs; }

  const Plan& plan() const { return *plan_; }
  bool is_bound() const { return is_bound_; }
  const Signature& inputs() const { return inputs_; }
  /// With the sizes and strides of the plan's outputs.
  TensorList outputs() const { return outputs_; }
  ArrayRef<Region::Output> region_outputs() const { return region_outputs_; }
  size_t output_bytes() const { return output_bytes_; }
  /// What a run at these sizes is known to touch.
  size_t arena_bytes() const { return layout_.nbytes() + used_scratch_bytes_; }
  /// The indices of the plan's inputs that a run writes to.
  ArrayRef<size_t> mutated_inputs() const { return mutated_inputs_; }
  /// See `Session::unsafe_is_brief`.
  bool is_brief() const { return is_brief_; }
  void add_to(Report& report) const;

  /// Say where the buffers of the next run start. The inputs must be those that it is bound to.
  /// The outputs must be laid out like `outputs`, and share no memory with anything else.
  void point_input(size_t index, void* data) const {
    if (input_storages_[index]) {
      input_storages_[index].unsafe_set_data(data);
    }
  }
  void point_output(size_t index, void* data) const {
    output_storages_[index].unsafe_set_data(data);
  }

  /// `arena` must be in use, and grows as needed.
  void run(Arena& arena, at::detail::CallContext& context, Observer* observer);
  /// The same on CUDA, where it only queues the run unless there is an observer.
  void run(at::detail::gpu::RunQueue& queue, Observer* observer);

  /// For a plan that is cut: the sizes that the results must have.
  ResultChecker checker;

 private:
  void note_writes();
  void move_into(Arena& arena);
  void place_at(char* arena);
  void run_steps(at::detail::CallContext& context, Observer* observer, bool is_watched);
  void make_room_for_scratch(Arena& arena);

  const Graph& graph_;
  std::shared_ptr<const Plan> plan_;
  State& state_;
  Signature inputs_;
  bool is_bound_ = true;
  Headers headers_;
  std::vector<Tensor> outputs_;
  std::vector<Region::Output> region_outputs_;
  size_t output_bytes_ = 0;
  std::vector<size_t> mutated_inputs_;
  /// The steps that write to the state: the first, and the one after the last.
  size_t first_state_write_ = SIZE_MAX;
  size_t state_writes_end_ = 0;
  /// By the index of the input or output; null for a number.
  std::vector<Storage> input_storages_;
  std::vector<Storage> output_storages_;
  std::vector<std::unique_ptr<Kernel>> kernels_;

  ArenaLayout layout_;
  /// The most that any step has wanted at any sizes. It follows the buffers in the arena.
  at::detail::ScratchSize scratch_size_;
  at::detail::ScratchSize wanted_scratch_;
  size_t used_scratch_bytes_ = 0;
  char* scratch_ = nullptr;
  /// Where the arena was when the storages were last pointed into it.
  const void* arena_address_ = nullptr;
  bool is_brief_ = false;
  /// On CUDA, that of the last run. It starts with a number that no other Binding has, and is empty
  /// if runs are not recorded. See Note [Recorded runs].
  std::vector<int64_t> key_;
};

}  // namespace at::inline mini::runtime::detail
