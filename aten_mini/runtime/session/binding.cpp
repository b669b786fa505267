#include <algorithm>
#include <atomic>
#include <chrono>

#include <aten_mini/core/error.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/cuda/allocator.h>
#include <aten_mini/runtime/plan/describe.h>
#include <aten_mini/runtime/session/binding.h>

namespace at::inline mini::runtime::detail {

namespace {

/// A run of less than this is brief.
constexpr std::chrono::microseconds kBriefRun{50};

/// The time of an operator from outside may depend on anything.
bool has_only_our_operators(const Trace& trace) {
  return std::all_of(trace.steps.begin(), trace.steps.end(),
                     [](const Step& step) { return !step.is(OpId::Other); });
}

/// Tells of a step's end when the device has done it.
class WaitingObserver final : public Observer {
 public:
  WaitingObserver(at::detail::gpu::RunQueue& queue, Observer* inner)
      : queue_(queue), inner_(inner) {}

 private:
  void before_step(size_t step) override {
    const at::detail::gpu::Unlent unlent;
    queue_.wait();
    inner_->before_step(step);
  }
  void after_step(size_t step) override {
    const at::detail::gpu::Unlent unlent;
    queue_.wait();
    inner_->after_step(step);
  }

  at::detail::gpu::RunQueue& queue_;
  Observer* inner_;
};

}  // namespace

Binding::Binding(const Graph& graph, std::shared_ptr<const Plan> plan, State& state)
    : graph_(graph),
      plan_(std::move(plan)),
      state_(state),
      inputs_(plan_->signature),
      headers_(graph, *plan_, state),
      region_outputs_(plan_->region.outputs),
      input_storages_(std::max(graph.inputs.size(), plan_->region.inputs.size())),
      output_storages_(plan_->outputs.size()),
      layout_(plan_->trace) {
  const Trace& trace = plan_->trace;
  for (size_t id = 0; id < trace.buffers.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role == Buffer::Role::Input) input_storages_[buffer.index] = headers_.storages()[id];
    if (buffer.role == Buffer::Role::Output)
      output_storages_[buffer.index] = headers_.storages()[id];
  }
  for (const Tensor& output : plan_->outputs) {
    output_bytes_ += outputs_.emplace_back(headers_.add(output, trace.steps.size())).nbytes();
  }
  for (Region::Output& output : region_outputs_) {
    if (output.value.isTensor())
      output.value = headers_.add(output.value.toTensor(), trace.steps.size());
  }
  kernels_.reserve(trace.steps.size());
  for (const Step& step : trace.steps) {
    at::detail::poll_interrupter();
    try {
      kernels_.push_back(std::make_unique<Kernel>(step, kernels_.size(), headers_));
    } catch (...) {
      rethrow_from_step(graph_, step);
    }
  }
  note_writes();
  static constinit std::atomic<int64_t> count = 0;
  if (plan_->may_be_recorded) key_ = {++count};
}

Binding::~Binding() = default;

void Binding::note_writes() {
  std::vector<bool> is_written(input_storages_.size());
  for (size_t i = 0; i < kernels_.size(); ++i) {
    for (const BufferId id : plan_->trace.steps[i].writes) {
      const Buffer& buffer = plan_->trace.buffers[id];
      if (buffer.role == Buffer::Role::Input) is_written[buffer.index] = true;
      if (buffer.role != Buffer::Role::State) continue;
      first_state_write_ = std::min(first_state_write_, i);
      state_writes_end_ = i + 1;
    }
  }
  for (size_t i = 0; i < is_written.size(); ++i) {
    if (is_written[i]) mutated_inputs_.push_back(i);
  }
}

bool Binding::bind(const Signature& inputs, const int64_t* words) {
  is_bound_ = is_brief_ = false;
  arena_address_ = nullptr;
  used_scratch_bytes_ = 0;
  headers_.update(words);
  try {
    for (size_t i = 0; i < kernels_.size(); ++i) {
      if (!kernels_[i]->update(words, headers_.take_change(i))) return false;
    }
  } catch (const Error&) {
    return false;  // a plan for these sizes raises it, or does without that step
  }
  layout_.resize(headers_.storages());
  output_bytes_ = 0;
  for (const Tensor& output : outputs_) output_bytes_ += output.nbytes();
  for (Region::Output& output : region_outputs_) {
    output.shift.value = output.shift.at(words);
    if (output.bits.word == kNoWord) continue;
    output.value = with_bits(output.value.toScalar(), output.bits.at(words));
  }
  inputs_ = inputs;
  return is_bound_ = true;
}

void Binding::add_to(Report& report) const {
  std::vector<Step> steps;
  steps.reserve(kernels_.size());
  for (const std::unique_ptr<Kernel>& kernel : kernels_) steps.push_back(kernel->step());
  add_to_report(report, graph_, steps, layout_, static_cast<int64_t>(scratch_size_.total()));
}

void Binding::run(Arena& arena, at::detail::CallContext& context, Observer* observer) {
  if (arena_address_ == nullptr || arena.data() != arena_address_ ||
      arena.nbytes() <= layout_.nbytes() + scratch_size_.total()) [[unlikely]] {
    move_into(arena);
  }
  if (is_brief_ || at::detail::Interrupter::current() == nullptr) [[likely]] {
    run_steps(context, observer, false);
  } else {
    const auto start = std::chrono::steady_clock::now();
    run_steps(context, observer, true);
    is_brief_ = std::chrono::steady_clock::now() - start < kBriefRun &&
                has_only_our_operators(plan_->trace);
  }
  if (wanted_scratch_.total() > 0) [[unlikely]] {
    make_room_for_scratch(arena);
  }
}

void Binding::move_into(Arena& arena) {
  arena_address_ = nullptr;
  const size_t needed = layout_.nbytes() + scratch_size_.total() + 1;
  // Sizes often grow a little with each run, as a cache does.
  if (needed > arena.nbytes()) arena.reserve(plan_->can_vary() ? needed + needed / 4 : needed);
  place_at(arena.data());
  scratch_ = arena.data() + layout_.nbytes();
}

void Binding::place_at(char* arena) {
  for (size_t i = 0; i < layout_.blocks().size(); ++i)
    headers_.storages()[layout_.owner_of(i)].unsafe_set_data(arena + layout_.blocks()[i].offset);
  arena_address_ = arena;
}

void Binding::run(at::detail::gpu::RunQueue& queue, Observer* observer) {
  if (char* arena = queue.arena(layout_.nbytes()); arena != arena_address_) place_at(arena);
  if (!key_.empty()) {
    key_.resize(1);
    key_.insert(key_.end(), inputs_.words.begin(), inputs_.words.end());
    for (const auto* storages : {&input_storages_, &output_storages_}) {
      for (const Storage& storage : *storages)
        key_.push_back(storage ? reinterpret_cast<intptr_t>(storage.data()) : 0);
    }
  }
  WaitingObserver waiting(queue, observer);
  queue.run(observer == nullptr ? IntArrayRef(key_) : IntArrayRef(),
            [&](void* stream, bool is_recorded) {
              at::detail::CallContext context(state_.device(), 0, stream);
              if (!is_recorded)
                return run_steps(context, observer != nullptr ? &waiting : nullptr, false);
              for (const std::unique_ptr<Kernel>& kernel : kernels_) kernel->run(context);
            });
}

void Binding::run_steps(at::detail::CallContext& context, Observer* observer, bool is_watched) {
  // An observer may call operators, whose scratch must not land on this run's tensors.
  const auto notify = [observer](void (Observer::*event)(size_t), size_t step) {
    const at::detail::CallContext apart;
    (observer->*event)(step);
  };
  at::detail::ScratchSpace& space = context.scratch;
  // The steps before `done` have ended, and those before `begun` may have written.
  size_t done = 0;
  size_t begun = 0;
  try {
    for (const std::unique_ptr<Kernel>& kernel : kernels_) {
      if (is_watched) at::detail::poll_interrupter();
      if (observer != nullptr) notify(&Observer::before_step, done);
      space.lend(scratch_, scratch_size_);
      ++begun;
      kernel->run(context);
      if (space.fell_short()) [[unlikely]] {
        const at::detail::ScratchSize need = space.take_need();
        wanted_scratch_ = {std::max(wanted_scratch_.serial, need.serial),
                           std::max(wanted_scratch_.task, need.task),
                           std::max(wanted_scratch_.lanes, need.lanes)};
      }
      ++done;
      if (observer != nullptr) notify(&Observer::after_step, done - 1);
    }
  } catch (...) {
    wanted_scratch_ = {};
    const bool is_in_step = begun > done;
    if (begun > first_state_write_ && done < state_writes_end_) {
      state_.is_half_written = !is_in_step || !is_models_own_failure();
    }
    if (is_in_step) rethrow_from_step(graph_, plan_->trace.steps[done]);
    throw;
  }
}

/// The run has succeeded, so a failure here is left for the next one to meet.
void Binding::make_room_for_scratch(Arena& arena) try {
  scratch_size_ = std::exchange(wanted_scratch_, {});
  used_scratch_bytes_ = scratch_size_.total();
  // What the kernels took from the host's pool has no further use.
  if (used_scratch_bytes_ > at::detail::kNotableBytes) at::detail::free_cached_blocks();
  move_into(arena);
} catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch)
} catch (const std::bad_alloc&) {    // NOLINT(bugprone-empty-catch)
}

}  // namespace at::inline mini::runtime::detail
