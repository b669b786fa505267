#include <algorithm>
#include <chrono>

#include <aten_mini/core/error.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/runtime/session/execution.h>
#include <aten_mini/structured/prepared_call.h>

namespace at::inline mini::runtime::detail {

namespace {

/// A run of less than this is brief.
constexpr std::chrono::microseconds kBriefRun{50};

/// The time of an operator from outside may depend on anything.
bool has_only_our_operators(const Trace& trace) {
  return std::all_of(trace.steps.begin(), trace.steps.end(),
                     [](const Step& step) { return !step.is(OpId::Other); });
}

}  // namespace

/// One step, on tensors with data.
class Execution::Kernel {
 public:
  Kernel(const Step& step, Stack values, Device device)
      : kind_(step.kind), values_(std::move(values)) {
    if (kind_ != Step::Kind::Call) return;
    arguments_.emplace(step.op->schema(), values_);
    call_.emplace(*step.op, arguments_->get());
    check(call_->can_run_on(device), "it cannot write its output where the plan has put it");
  }

  void run(const at::detail::CallContext& context) const {
    switch (kind_) {
      case Step::Kind::Call: return call_->run(context);
      case Step::Kind::Check: return check_condition();
    }
  }

 private:
  void check_condition() const {
    const Tensor& condition = values_[0].toTensor();
    check(Scalar::load(condition.raw_data(), condition.dtype()).cast<bool>(),
          *values_[1].get_if<std::string>());
  }

  Step::Kind kind_;
  std::optional<at::detail::PreparedCall> call_;
  std::optional<at::detail::UnboxedArguments> arguments_;
  Stack values_;
};

Execution::Execution(const Graph& graph, std::shared_ptr<const Plan> plan, State& state)
    : graph_(graph),
      plan_(std::move(plan)),
      state_(state),
      layout_(plan_->trace, {}),
      input_storages_(std::max(graph.inputs.size(), plan_->region.inputs.size())),
      output_storages_(plan_->outputs.size()),
      slots_(plan_->trace.steps.size()) {
  using Role = Buffer::Role;
  for (const Buffer& buffer : plan_->trace.buffers) {
    const size_t id = storages_.size();
    if (buffer.role == Role::State) {
      storages_.push_back(state.storage_of(graph.weights[buffer.index]));
    } else if (plan_->values[id] != nullptr) {
      storages_.push_back(*plan_->values[id]);
    } else {
      storages_.push_back(Storage::borrow(nullptr, buffer.storage.nbytes(), kCPU));
      if (buffer.role == Role::Input) input_storages_[buffer.index] = storages_.back();
      if (buffer.role == Role::Output) output_storages_[buffer.index] = storages_.back();
    }
  }
  for (const Tensor& output : plan_->outputs) output_bytes_ += output.nbytes();
  std::vector<bool> is_written(input_storages_.size());
  for (size_t i = 0; i < slots_.size(); ++i) {
    for (const BufferId id : plan_->trace.steps[i].writes) {
      const Buffer& buffer = plan_->trace.buffers[id];
      if (buffer.role == Role::Input) is_written[buffer.index] = true;
      if (buffer.role != Role::State) continue;
      first_state_write_ = std::min(first_state_write_, i);
      state_writes_end_ = i + 1;
    }
  }
  for (size_t i = 0; i < is_written.size(); ++i) {
    if (is_written[i]) mutated_inputs_.push_back(i);
  }
}

Execution::~Execution() = default;

void Execution::run(Arena& arena, at::detail::CallContext& context, Observer* observer) {
  if (arena_address_ == nullptr || arena.data() != arena_address_ ||
      arena.nbytes() <= static_cast<size_t>(layout_.size.nbytes)) [[unlikely]] {
    move_into(arena);
  }
  if (!is_prepared_) [[unlikely]] {
    prepare(context.device);
  }
  if (is_brief_ || at::detail::Interrupter::current() == nullptr) [[likely]] {
    run_steps(context, observer, false);
  } else {
    const auto start = std::chrono::steady_clock::now();
    run_steps(context, observer, true);
    is_brief_ = std::chrono::steady_clock::now() - start < kBriefRun &&
                has_only_our_operators(plan_->trace);
  }
  if (!needs_.empty()) make_room_for_scratch(arena);
}

void Execution::move_into(Arena& arena) {
  arena_address_ = nullptr;
  arena.reserve(static_cast<size_t>(layout_.size.nbytes) + 1);
  for (size_t i = 0; i < layout_.blocks.size(); ++i) {
    const Report::Block& block = layout_.blocks[i];
    char* address = arena.data() + block.offset;
    if (block.is_scratch) {
      slots_[block.first].scratch = address;
    } else {
      storages_[layout_.owners[i]].unsafe_set_data(address);
    }
  }
  arena_address_ = arena.data();
}

/// It comes after the storages have their addresses, which the checks for overlap read.
void Execution::prepare(Device device) {
  const Trace& trace = plan_->trace;
  for (size_t i = 0; i < slots_.size(); ++i) {
    at::detail::poll_interrupter();
    const Step& step = trace.steps[i];
    Stack values = step.arguments;
    map_tensors(values, [&](const Tensor& tensor) {
      return tensor.is_meta() ? placed_in(storages_[trace.known_id(tensor)], tensor) : tensor;
    });
    try {
      slots_[i].kernel = std::make_unique<Kernel>(step, std::move(values), device);
    } catch (...) {
      rethrow_from_step(graph_, step);
    }
  }
  is_prepared_ = true;
}

void Execution::run_steps(at::detail::CallContext& context, Observer* observer, bool is_watched) {
  // An observer may call operators, whose scratch must not land on this run's tensors.
  const auto notify = [observer](void (Observer::*event)(size_t), size_t step) {
    const at::detail::CallContext apart;
    (observer->*event)(step);
  };
  needs_.clear();
  at::detail::ScratchSpace& space = context.scratch;
  // The steps before `done` have ended, and those before `begun` may have written.
  size_t done = 0;
  size_t begun = 0;
  try {
    for (Slot& slot : slots_) {
      if (is_watched) at::detail::poll_interrupter();
      if (observer != nullptr) notify(&Observer::before_step, done);
      space.lend(slot.scratch, slot.scratch_size);
      ++begun;
      slot.kernel->run(context);
      if (space.fell_short()) [[unlikely]] {
        needs_.emplace_back(done, space.take_need());
      }
      ++done;
      if (observer != nullptr) notify(&Observer::after_step, done - 1);
    }
  } catch (...) {
    const bool is_in_step = begun > done;
    if (begun > first_state_write_ && done < state_writes_end_) {
      state_.is_half_written = !is_in_step || !is_models_own_failure();
    }
    if (is_in_step) rethrow_from_step(graph_, plan_->trace.steps[done]);
    throw;
  }
}

/// The run has succeeded, so a failure here is left for the next one to meet.
void Execution::make_room_for_scratch(Arena& arena) try {
  std::vector<int64_t> scratch_bytes;
  scratch_bytes.reserve(slots_.size());
  for (const Slot& slot : slots_)
    scratch_bytes.push_back(static_cast<int64_t>(slot.scratch_size.total()));
  size_t borrowed_bytes = 0;
  for (const auto& [step, size] : needs_) {
    scratch_bytes[step] = static_cast<int64_t>(size.total());
    borrowed_bytes = std::max(borrowed_bytes, size.total());
  }
  // What the kernels took from the host's pool has no further use.
  if (borrowed_bytes > at::detail::kNotableBytes) at::detail::free_cached_blocks();
  layout_ = ArenaLayout(plan_->trace, scratch_bytes);
  for (const auto& [step, size] : needs_) slots_[step].scratch_size = size;
  move_into(arena);
} catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch)
} catch (const std::bad_alloc&) {    // NOLINT(bugprone-empty-catch)
}

}  // namespace at::inline mini::runtime::detail
