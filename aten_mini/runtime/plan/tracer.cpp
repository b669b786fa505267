#include <set>

#include <aten_mini/core/error.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/plan/tracer.h>

namespace at::inline mini::runtime::detail {

Tensor with_channels_last(const Tensor& model) {
  DimVector strides(model.sizes());
  strides[1] = 1;
  int64_t filled = model.size(1);
  for (int64_t d = model.dim() - 1; d > 1; --d) {
    strides[d] = filled;
    filled *= model.size(d);
  }
  strides[0] = filled;
  return Tensor(at::detail::allocate_strided(model.sizes(), strides, model.dtype(), kMeta));
}

Tracer::Tracer(const Graph& graph, WeightStore& weights, size_t begin, size_t end,
               bool channels_last)
    : Interpreter(graph, kMeta),
      next(begin),
      script_(graph, *this, trace),
      begin_(begin),
      end_(end),
      weights_(weights),
      channels_last_(channels_last),
      dependence_(find_shape_dependence(graph, begin)),
      node_(graph.nodes.size()) {}

void Tracer::watch(FunctionRef<void()> work) {
  const auto handler = [this](const Operator& op, const void* const* arguments,
                              UntypedResults& results) { intercept(op, arguments, results); };
  const at::detail::ThreadTracer tracer(handler);
  work();
  before_node(graph_.nodes.size());
}

void Tracer::run_nodes() {
  watch([this] {
    while (next < end_) next = run_node(next);
  });
}

void Tracer::provide(ValueId id) {
  const Value& value = graph_.values[id];
  check(value.origin == Value::Origin::Weight, "a node reads a value that is None");
  const Weight& weight = graph_.weights[value.source];
  Storage& storage = weight_storages_[weight.tensor.storage().identity()];
  if (!storage) {
    storage = stand_in(weight.tensor.storage().nbytes(),
                       weight.is_mutated ? Buffer::Role::State : Buffer::Role::Weight, value.source,
                       weight.is_mutated);
    trace.buffers[trace.id_of(storage)].is_read_elsewhere =
        end_ - begin_ < graph_.nodes.size() &&
        (weight.first_reader < begin_ || weight.readers_end > end_);
  }
  place(id, placed_in(storage, weight.tensor));
}

void Tracer::before_node(size_t index) {
  at::detail::poll_interrupter();
  finish_node();
  finished_steps_ = trace.steps.size();
  node_ = index;
  if (index < graph_.nodes.size()) script_.begin_node(index);
}

void Tracer::require(const Tensor& condition, const std::string& message) {
  const TracerGuard untraced(false);
  script_.note_condition(condition);
  trace.add(Step(trace.sizes.view(on_meta(condition), {}, {}), message, node_));
}

void Tracer::finish(Plan& plan) {
  // Such an input would have to be followed through the nodes that write to it.
  if (has_stand_ins()) trace.sizes.give_up();
  plan.script = std::move(script_).finish();
  plan.trace = std::move(trace);
}

void Tracer::declare(const Storage& storage, Buffer::Role role, size_t index) {
  Buffer& buffer = trace.buffers[trace.id_of(storage)];
  buffer.role = role;
  buffer.index = index;
  buffer.is_constant = role == Buffer::Role::Weight;
}

Storage Tracer::stand_in(size_t nbytes, Buffer::Role role, size_t index, bool is_mutated) {
  Storage storage = Storage::borrow(nullptr, nbytes, kMeta, nullptr, nullptr, !is_mutated);
  declare(storage, role, index);
  return storage;
}

Tensor Tracer::on_meta(const Tensor& tensor) {
  return tensor.is_meta() ? tensor : trace.adopt(tensor, node_);
}

void Tracer::intercept(const Operator& op, const void* const* arguments, UntypedResults& results) {
  const Schema& schema = op.schema();
  const bool is_structured = op.kind() == Operator::Kind::Structured;
  Stack stack = at::detail::box_arguments(schema, arguments);
  if (!is_structured && !op.has_kernel(DispatchKey::Composite)) {
    run_on_values(op, stack);
    return at::detail::take_results(schema, stack, results);
  }

  for (size_t i = 0; i < stack.size(); ++i) {
    if (schema.arguments[i].type == SchemaType::Device) stack[i] = Device(kMeta);
  }
  if (!is_structured) {  // a view or an allocation
    return op.call_untyped(at::detail::UnboxedArguments(schema, stack).get(), results);
  }

  const std::vector<Numbers*> numbers = script_.note_arguments(op, arguments);
  // A call on nothing but wrapped numbers would run on the CPU, and only now.
  bool has_meta = false;
  for (const IValue& value : stack) {
    for_each_tensor(value, [&](const Tensor& tensor) { has_meta |= tensor.is_meta(); });
  }
  map_tensors(stack, [&](const Tensor& tensor) {
    return tensor.is_wrapped_number() && has_meta ? tensor : on_meta(tensor);
  });
  op.call_untyped(at::detail::UnboxedArguments(schema, stack).get(), results);
  Tensor& first = results.tensors[0];
  const bool is_channels_last = channels_last_ && wants_channels_last(op, stack) &&
                                compute_dtype(first.dtype()) == kFloat && first.numel() > 0;
  if (is_channels_last) first = with_channels_last(first);
  script_.note_results(schema, arguments, results, is_channels_last);
  Stack outputs;
  UntypedResults kept = results;
  at::detail::push_results(schema, stack, kept, outputs);
  trace.add_call(op, std::move(stack), numbers, outputs, node_);
}

/// Tells the steps of the node that has ended, and their buffers, what the graph knows of it.
void Tracer::finish_node() {
  for (; finished_steps_ < trace.steps.size() && node_ < graph_.nodes.size(); ++finished_steps_) {
    Step& step = trace.steps[finished_steps_];
    step.is_write_back = graph_.nodes[node_].is_write_back;
    const ShapeDependence::OfNode& dependence = dependence_.nodes[node_];
    step.has_varying_number = dependence.reads_varying_number;
    bool varies = dependence.varies && (dependence.reads_varying_view || !rearranges(step));
    for (const BufferId id : step.reads) {
      trace.buffers[id].is_viewed_by_shapes |= dependence.reads_varying_view;
      varies |= trace.buffers[id].depends_on_shapes;
    }
    for (const BufferId id : step.writes) trace.buffers[id].depends_on_shapes |= varies;
  }
}

/// Such as the copy in which `einsum` reorders a weight. The other operand's size is not in it.
bool Tracer::rearranges(const Step& step) {
  if (!step.is(OpId::copy_out) || !trace.is_constant(step.output())) return false;
  const Tensor& source = step["src"].toTensor();
  return source.is_meta() && source.sizes() == step.output().sizes() &&
         source.is_non_overlapping_and_dense() && trace.is_whole_temporary(step.output());
}

/// Others keep the layout of their input. They mostly would by themselves, but not for a sequence,
/// nor where the stride of a batch of one leaves it in doubt.
bool Tracer::wants_channels_last(const Operator& op, const Stack& arguments) {
  switch (op.id()) {
    case OpId::convolution: {
      const Tensor& weight = arguments[1].toTensor();
      return weight.dim() <= 4 && trace.is_constant(weight);
    }
    case OpId::_native_batch_norm_legit_no_training:
    case OpId::native_group_norm:
    case OpId::upsample_bilinear2d:
    case OpId::upsample_bicubic2d:
    case OpId::upsample_linear1d: {
      const Tensor& input = arguments[0].toTensor();
      return (input.dim() == 3 || input.dim() == 4) && input.size(1) > 1 && input.stride(1) == 1;
    }
    default: return false;
  }
}

/// A kernel without a meta function can run only now, and so only on constants.
void Tracer::run_on_values(const Operator& op, Stack& stack) {
  const auto refuse = [&] {
    // NOLINTNEXTLINE(bugprone-std-exception-baseclass): no handler of errors may take it
    throw NeedsValues{str("node ", graph_.nodes[node_].name, " calls ", qualified_name(op),
                          ", which needs the values of its arguments")};
  };
  if (op.traits().is_random) refuse();
  if (script_.is_in_turn()) trace.sizes.give_up();
  for (const SchemaArgument& argument : op.schema().arguments) {
    if (argument.is_written()) refuse();
  }
  map_tensors(stack, [&](const Tensor& tensor) {
    if (!trace.is_constant(tensor)) refuse();
    return tensor.is_meta() ? value_of(tensor, refuse) : tensor;
  });
  for (size_t i = 0; i < stack.size(); ++i) {
    if (op.schema().arguments[i].type == SchemaType::Device) stack[i] = Device(kCPU);
  }
  op.call_boxed(stack);
  map_tensors(stack, [&](const Tensor& tensor) { return on_meta(tensor); });
}

/// Runs the steps so far on which a constant depends.
Tensor Tracer::value_of(const Tensor& tensor, FunctionRef<void()> refuse) {
  for (; indexed_steps_ < trace.steps.size(); ++indexed_steps_) {
    for (const BufferId id : trace.steps[indexed_steps_].writes) {
      writers_[id].push_back(indexed_steps_);
    }
  }
  std::vector<BufferId> pending = {trace.id_of(tensor)};
  std::set<BufferId> seen = {pending[0]};
  std::set<size_t> needed;
  while (!pending.empty()) {
    const BufferId id = pending.back();
    pending.pop_back();
    // It was constant when it was read, but has been overwritten since.
    if (!trace.buffers[id].is_constant) refuse();
    for (const size_t writer : writers_[id]) {
      needed.insert(writer);
      for (const BufferId read : trace.steps[writer].reads) {
        if (seen.insert(read).second) pending.push_back(read);
      }
    }
  }
  Evaluator evaluator(graph_, weights_, trace);
  for (const size_t index : needed) evaluator.run(trace.steps[index]);
  return evaluator.value_of(tensor);
}

}  // namespace at::inline mini::runtime::detail
