#pragma once

#include <aten_mini/core/call_context.h>
#include <aten_mini/core/reclaimable_block.h>
#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/session.h>
#include <aten_mini/runtime/session/state.h>

namespace at::inline mini::runtime::detail {

/// A Session's use of one Plan: CPU tensors for its steps, and their prepared calls.
class Execution {
 public:
  using Arena = at::detail::ReclaimableBlock;

  /// The graph and the state must outlive this.
  Execution(const Graph& graph, std::shared_ptr<const Plan> plan, State& state);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

  const Plan& plan() const { return *plan_; }
  const ArenaLayout& layout() const { return layout_; }
  size_t output_bytes() const { return output_bytes_; }
  /// The indices of the plan's inputs that a run writes to.
  ArrayRef<size_t> mutated_inputs() const { return mutated_inputs_; }
  /// See `Session::unsafe_is_brief`.
  bool is_brief() const { return is_brief_; }

  /// Say where the buffers of the next run start. The inputs must be those that the plan is for.
  /// The outputs must be laid out like the plan's, and share no memory with anything else.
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

 private:
  class Kernel;

  struct Slot {
    std::unique_ptr<Kernel> kernel;
    char* scratch = nullptr;
    at::detail::ScratchSize scratch_size;
  };

  void move_into(Arena& arena);
  void prepare(Device device);
  void run_steps(at::detail::CallContext& context, Observer* observer, bool is_watched);
  void make_room_for_scratch(Arena& arena);

  const Graph& graph_;
  std::shared_ptr<const Plan> plan_;
  State& state_;
  ArenaLayout layout_;
  size_t output_bytes_ = 0;
  std::vector<size_t> mutated_inputs_;
  /// The steps that write to the state: the first, and the one after the last.
  size_t first_state_write_ = SIZE_MAX;
  size_t state_writes_end_ = 0;
  /// By BufferId.
  std::vector<Storage> storages_;
  /// By the index of the input or output; null for a number.
  std::vector<Storage> input_storages_;
  std::vector<Storage> output_storages_;
  std::vector<Slot> slots_;
  /// The steps of this run that wanted more scratch than they had.
  std::vector<std::pair<size_t, at::detail::ScratchSize>> needs_;
  /// Where the arena was when the storages were last pointed into it.
  const void* arena_address_ = nullptr;
  bool is_prepared_ = false;
  bool is_brief_ = false;
};

}  // namespace at::inline mini::runtime::detail
