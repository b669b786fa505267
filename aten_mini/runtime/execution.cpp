#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/runtime/execution.h>
#include <aten_mini/structured/prepared_call.h>

namespace at::inline mini::runtime::detail {

namespace {

/// Past the host's cache, in which an arena that has been outgrown would stay with the process.
Storage allocate_arena(int64_t least) {
  constexpr int64_t kLargestPage = 64 << 10;
  if (least <= kLargestPage) return {static_cast<size_t>(least), kCPU};
  const auto nbytes = static_cast<size_t>(checked_add(least, kLargestPage - 1) & -kLargestPage);
  using Block = std::pair<void*, size_t>;
  auto block = std::make_unique<Block>(nullptr, nbytes);
  void* data = block->first = at::detail::allocate_block(nbytes);
  check<OutOfMemoryError>(data != nullptr, "cannot allocate an arena of ", nbytes, " bytes");
  const auto release = [](void* context) {
    const std::unique_ptr<Block> freed(static_cast<Block*>(context));
    at::detail::free_block(freed->first, freed->second);
  };
  return Storage::borrow(data, nbytes, kCPU, release, block.release());
}

}  // namespace

/// One step, on CPU tensors.
class Execution::Kernel {
 public:
  Kernel(const Operator* op, Stack values) : values_(std::move(values)) {
    if (op == nullptr) return;
    arguments_.emplace(op->schema(), values_);
    call_.emplace(*op, arguments_->get());
    check(call_->can_run(), "it cannot write its output where the plan has put it");
  }

  void run() const {
    if (call_) [[likely]] {
      return call_->run();
    }
    const Tensor& condition = values_[0].toTensor();
    check(Scalar::load(condition.raw_data(), condition.dtype()).cast<bool>(),
          *values_[1].get_if<std::string>());
  }

 private:
  std::optional<at::detail::PreparedCall> call_;
  std::optional<at::detail::UnboxedArguments> arguments_;
  Stack values_;
};

Execution::Execution(const Graph& graph, std::shared_ptr<const Plan> plan, TensorList weights)
    : graph_(graph),
      plan_(std::move(plan)),
      layout_(plan_->trace, {}),
      input_storages_(graph.inputs.size()),
      output_storages_(graph.outputs.size()),
      slots_(plan_->trace.steps.size()) {
  using Role = Buffer::Role;
  for (const Buffer& buffer : plan_->trace.buffers) {
    const size_t id = storages_.size();
    if (buffer.role == Role::Weight || buffer.role == Role::State) {
      storages_.push_back(weights[buffer.index].storage());
    } else if (plan_->folded[id] != nullptr) {
      storages_.push_back(*plan_->folded[id]);
    } else {
      storages_.push_back(Storage::borrow(nullptr, buffer.storage.nbytes(), kCPU));
      if (buffer.role == Role::Input) input_storages_[buffer.index] = storages_.back();
      if (buffer.role == Role::Output) output_storages_[buffer.index] = storages_.back();
    }
  }
}

Execution::~Execution() = default;

void Execution::run(TensorList inputs, TensorList outputs, Storage& arena, Observer* observer) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (input_storages_[i]) input_storages_[i].unsafe_set_data(inputs[i].raw_data());
  }
  for (size_t i = 0; i < outputs.size(); ++i)
    output_storages_[i].unsafe_set_data(outputs[i].raw_data());
  if (arena.data() != arena_address_) [[unlikely]] {
    move_into(arena);
  }
  if (!is_prepared_) [[unlikely]] {
    prepare();
  }
  run_steps(observer);
  if (!needs_.empty()) make_room_for_scratch(arena);
}

void Execution::move_into(Storage& arena) {
  arena_address_ = nullptr;
  if (arena.nbytes() < static_cast<size_t>(layout_.size.nbytes)) {
    arena = allocate_arena(layout_.size.nbytes);
  }
  for (size_t i = 0; i < layout_.blocks.size(); ++i) {
    const Report::Block& block = layout_.blocks[i];
    char* address = static_cast<char*>(arena.data()) + block.offset;
    if (block.is_scratch) {
      slots_[block.first].scratch = address;
    } else {
      storages_[layout_.owners[i]].unsafe_set_data(address);
    }
  }
  arena_address_ = arena.data();
}

/// It comes after the storages have their addresses, which the checks for overlap read.
void Execution::prepare() {
  const Trace& trace = plan_->trace;
  for (size_t i = 0; i < slots_.size(); ++i) {
    const Step& step = trace.steps[i];
    Stack values = step.arguments;
    map_tensors(values, [&](const Tensor& tensor) {
      return tensor.is_meta() ? placed_in(storages_[trace.known_id(tensor)], tensor) : tensor;
    });
    try {
      slots_[i].kernel = std::make_unique<Kernel>(step.op, std::move(values));
    } catch (...) {
      rethrow_from_step(graph_, step);
    }
  }
  is_prepared_ = true;
}

void Execution::run_steps(Observer* observer) {
  // An observer may call operators, whose scratch must not land on this run's tensors.
  const auto notify = [observer](void (Observer::*event)(size_t), size_t step) {
    const at::detail::ScratchSpace apart;
    (observer->*event)(step);
  };
  needs_.clear();
  at::detail::ScratchSpace space;
  for (size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    if (observer != nullptr) notify(&Observer::before_step, i);
    space.lend(slot.scratch, slot.scratch_size);
    try {
      slot.kernel->run();
    } catch (...) {
      rethrow_from_step(graph_, plan_->trace.steps[i]);
    }
    if (space.fell_short()) [[unlikely]] {
      needs_.emplace_back(i, space.take_need());
    }
    if (observer != nullptr) notify(&Observer::after_step, i);
  }
}

void Execution::make_room_for_scratch(Storage& arena) {
  std::vector<int64_t> scratch_bytes;
  scratch_bytes.reserve(slots_.size());
  for (const Slot& slot : slots_)
    scratch_bytes.push_back(static_cast<int64_t>(slot.scratch_size.total()));
  for (const auto& [step, size] : needs_) scratch_bytes[step] = static_cast<int64_t>(size.total());
  layout_ = ArenaLayout(plan_->trace, scratch_bytes);
  for (const auto& [step, size] : needs_) slots_[step].scratch_size = size;
  move_into(arena);
}

}  // namespace at::inline mini::runtime::detail
