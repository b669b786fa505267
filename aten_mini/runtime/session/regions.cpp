#include <algorithm>

#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/plan/describe.h>
#include <aten_mini/runtime/session/regions.h>

namespace at::inline mini::runtime::detail {

Regions::Regions(const ProgramImpl& program, State& state, Workspace& workspace, Binder& binder)
    : Interpreter(program.graph(), program.device()),
      program_(program),
      state_(state),
      workspace_(workspace),
      binder_(binder),
      stops_(graph_.nodes.size()),
      weights_(graph_.weights.size()) {}

Regions::~Regions() = default;

void Regions::run(const ResultChecker& sizes, TensorList inputs, Observer* observer,
                  std::vector<Tensor>& results) {
  const TracerGuard untraced(false);
  const Binding::Arena::Use use(workspace_.arena);
  workspace_.note_run(std::exchange(most_bytes_, 0));
  checker = sizes;
  observer_ = observer;
  visits_.clear();
  step_count_ = begun_ = 0;
  is_observing_ = false;
  size_t index = 0;
  try {
    take_inputs(inputs);
    for (size_t i = 0; has_state_ && i < graph_.weights.size(); ++i) {
      const Weight& weight = graph_.weights[i];
      if (weight.is_mutated)
        place(weight.value, placed_in(state_.storage_of(weight), weight.tensor));
    }
    while (index < graph_.nodes.size()) index = advance(index);
    for (size_t i = 0; i < graph_.outputs.size(); ++i) results.push_back(output(i));
  } catch (...) {
    clear();
    output_storages_.clear();
    if (has_state_ && (is_observing_ || !is_models_own_failure())) judge_state(index);
    throw;
  }
  clear();
}

void Regions::add_to(Report& report) const {
  for (const Visit& visit : visits_) {
    if (visit.binding != nullptr) {
      visit.binding->add_to(report);
    } else {
      add_to_report(report, graph_.nodes[visit.node]);
    }
  }
}

void Regions::provide(ValueId id) {
  const Value& value = graph_.values[id];
  check(value.is_fixed, "a node reads a value that is None");
  place(id, placed_in(plain_weight(value.source), graph_.weights[value.source].tensor));
}

void Regions::before_step(size_t step) {
  is_observing_ = true;
  observer_->before_step(first_step_ + step);
  is_observing_ = false;
}

void Regions::after_step(size_t step) {
  is_observing_ = true;
  observer_->after_step(first_step_ + step);
  is_observing_ = false;
}

size_t Regions::advance(size_t index) {
  const Node& node = graph_.nodes[index];
  if (node.is_fixed) return index + 1;
  at::detail::poll_interrupter();
  if (!may_start_region(graph_, node)) return interpret(index);
  const std::shared_ptr<Binding>& binding = binding_at(index);
  const size_t end = binding->plan().region.end;
  if (end == index) return interpret(index);
  note_visit(index, binding);
  begun_ = std::max(begun_, end);
  run_region(*binding);
  return end;
}

size_t Regions::interpret(size_t index) {
  const bool is_step = graph_.nodes[index].op != nullptr;
  if (is_step) note_visit(index, nullptr);
  if (is_step && observer_ != nullptr) before_step(0);
  begun_ = std::max(begun_, index + 1);
  const size_t next = run_node(index);
  if (is_step && observer_ != nullptr) after_step(0);
  return next;
}

const std::shared_ptr<Binding>& Regions::binding_at(size_t index) {
  Bindings& bindings = stops_[index].bindings;
  const auto inputs_of = [this](const Plan& plan) -> const Signature& {
    plan.region.describe(graph_, *this, signature_);
    return signature_;
  };
  if (!bring_to_front(bindings, [&](const Binding& known) {
        return known.inputs() == inputs_of(known.plan());
      })) {
    binder_.bind(bindings, index, checker, inputs_of, [&] {
      return make_plan(graph_, program_.weights(), *this, index, program_.options());
    });
  }
  return bindings.front();
}

void Regions::run_region(Binding& binding) {
  const Region& region = binding.plan().region;
  const auto input_at = [&](size_t index) -> const Tensor& {
    return (*this)[region.inputs[index]].toTensor();
  };
  for (size_t i = 0; i < region.inputs.size(); ++i) {
    if (!(*this)[region.inputs[i]].isTensor()) continue;
    const bool is_placed = graph_.values[region.inputs[i]].is_placed;
    binding.point_input(i, is_placed ? input_at(i).storage().data() : input_at(i).raw_data());
  }
  for (const size_t index : binding.mutated_inputs()) {
    check(!input_at(index).storage().is_read_only(), "node ", graph_.nodes[region.begin].name,
          " or a later one writes to an input that is read-only");
  }
  for (const Tensor& output : binding.outputs()) {
    const Storage& storage = output_storages_.emplace_back(output.nbytes(), program_.device());
    binding.point_output(output_storages_.size() - 1, storage.data());
  }
  most_bytes_ = std::max(most_bytes_, binding.arena_bytes());
  const auto write_all_back = [&] {
    for (const size_t index : binding.mutated_inputs()) write_back(input_at(index));
  };
  try {
    Observer* observer = observer_ != nullptr ? this : nullptr;
    at::detail::CallContext context(kCPU, program_.options().threads);
    workspace_.queue != nullptr ? binding.run(*workspace_.queue, observer)
                                : binding.run(workspace_.arena, context, observer);
  } catch (...) {
    write_all_back();
    throw;
  }
  write_all_back();
  for (const Region::Output& output : binding.region_outputs()) take_output(region, output);
  output_storages_.clear();
  for (const ValueId id : region.last_uses) set(id, {});
}

void Regions::take_output(const Region& region, const Region::Output& output) {
  if (!output.value.isTensor()) return set(output.id, output.value);
  const Tensor& model = output.value.toTensor();
  int64_t offset = model.storage_offset();
  const Storage* storage = nullptr;
  if (output.role == Buffer::Role::Input) {
    const ValueId input = region.inputs[output.index];
    const Tensor& base = (*this)[input].toTensor();
    const int64_t bytes =
        graph_.values[input].is_placed ? 0 : base.storage_offset() * base.element_size();
    check(bytes % model.element_size() == 0, "a view as ", model.dtype(),
          " must start at a multiple of its element's size");
    offset += bytes / model.element_size();
    storage = &base.storage();
  } else {
    storage = output.role == Buffer::Role::Weight ? &plain_weight(output.index)
                                                  : &output_storages_[output.index];
  }
  set(output.id,
      Tensor(tensor_from_storage(*storage, model.dtype(), model.sizes(), model.strides(), offset)),
      output.shift.value);
}

/// Without an observer, only the first plan at a node is noted: a loop may go through any number.
void Regions::note_visit(size_t index, const std::shared_ptr<Binding>& binding) {
  size_t& last = stops_[index].last_visit;
  if (last >= visits_.size() || visits_[last].node != index) last = SIZE_MAX;
  for (size_t known = last; known != SIZE_MAX; known = visits_[known].previous) {
    if (observer_ != nullptr && visits_[known].binding != binding) continue;
    first_step_ = visits_[known].first_step;
    return;
  }
  first_step_ = step_count_;
  visits_.push_back({index, binding, first_step_, last});
  last = visits_.size() - 1;
  step_count_ += binding != nullptr ? binding->plan().trace.steps.size() : 1;
}

const Storage& Regions::plain_weight(size_t index) {
  if (weights_[index] == nullptr)
    weights_[index] = program_.weights().for_runs(graph_.weights[index]);
  return *weights_[index];
}

bool Regions::writes_state(size_t begin, size_t end) const {
  bool writes = false;
  for (const Node& node : ArrayRef<Node>(graph_.nodes).slice(begin, end - begin)) {
    for (size_t i = 0; node.op != nullptr && i < node.arguments.size(); ++i) {
      if (!node.writes(i)) continue;
      for_each_value(node.arguments[i], [&](ValueId id) {
        writes |= graph_.values[graph_.values[id].root].origin == Value::Origin::Weight;
      });
    }
  }
  return writes;
}

/// After a run that was ended from outside, in the part that starts at node `index`.
void Regions::judge_state(size_t index) {
  // All of a loop may be still to come.
  size_t done = 0;
  while (done < index &&
         (graph_.nodes[done].kind != Node::Kind::Loop || graph_.nodes[done].partner < index)) {
    ++done;
  }
  state_.is_half_written = writes_state(0, begun_) && writes_state(done, graph_.nodes.size());
}

}  // namespace at::inline mini::runtime::detail
