#pragma once

#include <aten_mini/core/scratch_space.h>
#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/session.h>

namespace at::inline mini::runtime::detail {

/// A Session's use of one Plan: CPU tensors for its steps, and their prepared calls.
class Execution {
 public:
  /// `weights` are the Session's. The graph must outlive this.
  Execution(const Graph& graph, std::shared_ptr<const Plan> plan, TensorList weights);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

  const Plan& plan() const { return *plan_; }
  const ArenaLayout& layout() const { return layout_; }

  /// The inputs must match the plan's signature. The outputs must be laid out like the plan's, and
  /// share no memory with the inputs or each other. `arena`, which has at least a byte, grows as
  /// needed.
  void run(TensorList inputs, TensorList outputs, Storage& arena, Observer* observer);

 private:
  class Kernel;

  struct Slot {
    std::unique_ptr<Kernel> kernel;
    char* scratch = nullptr;
    at::detail::ScratchSize scratch_size;
  };

  void move_into(Storage& arena);
  void prepare();
  void run_steps(Observer* observer);
  void make_room_for_scratch(Storage& arena);

  const Graph& graph_;
  std::shared_ptr<const Plan> plan_;
  ArenaLayout layout_;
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
};

}  // namespace at::inline mini::runtime::detail
