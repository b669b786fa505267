#include <algorithm>

#include <aten_mini/core/error.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

void fix_arguments(SizeTape& sizes, const Step& step) {
  for (const IValue& argument : step.arguments) {
    for_each_tensor(argument, [&](const Tensor& tensor) { sizes.fix_all(tensor); });
  }
  for (Numbers* numbers : step.numbers) {
    if (numbers != nullptr) numbers->are_fixed = true;
  }
}

}  // namespace

void find_constants(Trace& trace) {
  const std::vector<Uses> uses = find_uses(trace);
  std::vector<BufferId> pending;
  const auto mark_buffer = [&](BufferId id) {
    if (std::exchange(trace.buffers[id].is_constant, false)) pending.push_back(id);
  };
  std::vector<bool> varies(trace.steps.size());
  const auto mark_step = [&](size_t index) {
    if (varies[index]) return;
    varies[index] = true;
    for (const BufferId id : trace.steps[index].writes) mark_buffer(id);
    for (const BufferId id : trace.steps[index].reads) {
      if (uses[id].is_written_after(index)) mark_buffer(id);
    }
  };

  for (Buffer& buffer : trace.buffers) buffer.is_constant = true;
  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role == Buffer::Role::Input || buffer.role == Buffer::Role::Output ||
        buffer.role == Buffer::Role::State || buffer.is_too_large_to_fold ||
        buffer.depends_on_shapes) {
      mark_buffer(id);
    }
  }
  for (size_t i = 0; i < trace.steps.size(); ++i) {
    // One whose result nothing reads is there for its check, which folding would never make.
    const Step& step = trace.steps[i];
    const bool only_checks =
        step.can_fail && std::all_of(step.writes.begin(), step.writes.end(),
                                     [&](BufferId id) { return uses[id].last() == i; });
    if (step.is_random || only_checks) mark_step(i);
  }
  while (!pending.empty()) {
    const BufferId id = pending.back();
    pending.pop_back();
    for (const size_t index : uses[id].all) mark_step(index);
  }
}

std::vector<Step> split_off_constants(Trace& trace) {
  find_constants(trace);
  std::vector<Step> constant_steps;
  for (Step& step : trace.take_steps()) {
    const bool is_folded = is_constant(trace, step);
    if (is_folded) {
      for (const BufferId id : step.writes) trace.buffers[id].role = Buffer::Role::Folded;
      fix_arguments(trace.sizes, step);
    }
    (is_folded ? constant_steps : trace.steps).push_back(std::move(step));
  }
  return constant_steps;
}

Tensor placed_in(const Storage& storage, const Tensor& tensor) {
  return Tensor(tensor_from_storage(storage, tensor.dtype(), tensor.sizes(), tensor.strides(),
                                    tensor.storage_offset()));
}

void rethrow_from_step(const Graph& graph, const Step& step) {
  try {
    throw;
  } catch (Error& error) {
    if (step.node >= graph.nodes.size()) throw;
    const std::string& node = graph.nodes[step.node].name;
    error.set_operator(step.kind == Step::Kind::Call
                           ? str("node ", node, " (", step.op->schema().name, ")")
                           : str("node ", node));
    throw;
  }
}

void Evaluator::run(const Step& step) try {
  at::detail::poll_interrupter();
  Stack stack = step.arguments;
  map_tensors(stack, [this](const Tensor& tensor) { return value_of(tensor); });
  step.op->redispatch_boxed(stack);
} catch (...) {
  rethrow_from_step(graph_, step);
}

Tensor Evaluator::value_of(const Tensor& tensor) {
  if (!tensor.is_meta()) return tensor;
  const BufferId id = trace_.known_id(tensor);
  StoredValue& storage = storages_[id];
  if (storage == nullptr) {
    const Buffer& buffer = trace_.buffers[id];
    storage = buffer.role == Buffer::Role::Weight
                  ? weights_.plain(graph_.weights[buffer.index])
                  : std::make_shared<const Storage>(buffer.storage.nbytes(), kCPU);
  }
  return placed_in(*storage, tensor);
}

}  // namespace at::inline mini::runtime::detail
