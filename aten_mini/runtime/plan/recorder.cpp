#include <algorithm>
#include <set>

#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/shape_dependence.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/plan/recorder.h>

namespace at::inline mini::runtime::detail {
namespace {

using Role = Buffer::Role;

/// For a batch of images or of sequences.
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

class Recorder : public Hooks {
 public:
  Recorder(const Graph& graph, WeightStore& weights, bool channels_last)
      : graph_(graph), weights_(weights), channels_last_(channels_last) {
    device = kMeta;
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override { active_ = outer_; }

  Trace run(TensorList inputs, std::vector<Tensor>& outputs) {
    const std::vector<Tensor> results = trace_graph(stand_in_inputs(inputs), stand_in_weights());
    finish_node();
    node_ = graph_.nodes.size();
    for (size_t i = 0; i < results.size(); ++i) {
      const Tensor result = on_meta(results[i]);
      outputs.emplace_back(at::detail::allocate_contiguous(result.sizes(), result.dtype(), kMeta));
      declare(outputs.back().storage(), Role::Output, i);
      trace_.add_copy(outputs.back(), result, node_);
    }
    return std::move(trace_);
  }

  void before_node(size_t index) override {
    at::detail::poll_interrupter();
    finish_node();
    node_ = index;
  }

  void require(const Tensor& condition, const std::string& message) override {
    const TracerGuard untraced(false);
    check(condition.numel() == 1, "the condition must have one element, got shape ",
          condition.sizes());
    trace_.add(Step(viewed_as(on_meta(condition), {}, {}), message, node_));
  }

 private:
  static thread_local Recorder* active_;

  std::vector<Tensor> trace_graph(TensorList inputs, TensorList weights) {
    const at::detail::ThreadTracer tracer([](const Operator& op, Stack& stack) {
      const TracerGuard untraced(false);
      active_->intercept(op, stack);
    });
    return interpret(graph_, inputs, weights, *this);
  }

  void declare(const Storage& storage, Role role, size_t index) {
    Buffer& buffer = trace_.buffers[trace_.id_of(storage)];
    buffer.role = role;
    buffer.index = index;
    buffer.is_constant = role == Role::Weight;
  }

  Storage stand_in(size_t nbytes, Role role, size_t index, bool is_mutated) {
    Storage storage = Storage::borrow(nullptr, nbytes, kMeta, nullptr, nullptr, !is_mutated);
    declare(storage, role, index);
    return storage;
  }

  std::vector<Tensor> stand_in_inputs(TensorList inputs) {
    std::vector<Tensor> tensors = inputs.vec();
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (graph_.inputs[i].kind == Port::Kind::Number) continue;
      const Tensor& input = inputs[i];
      const size_t nbytes = storage_bytes(input.sizes(), input.strides(), 0, input.dtype());
      Storage storage = stand_in(nbytes, Role::Input, i, graph_.input_details[i].may_be_mutated);
      tensors[i] =
          Tensor(tensor_from_storage(storage, input.dtype(), input.sizes(), input.strides()));
    }
    return tensors;
  }

  std::vector<Tensor> stand_in_weights() {
    std::vector<Tensor> tensors;
    std::unordered_map<const void*, Storage> storages;
    for (const Weight& weight : graph_.weights) {
      const Tensor& real = weight.tensor;
      Storage& storage = storages[real.storage().identity()];
      if (!storage) {
        storage = stand_in(real.storage().nbytes(), weight.is_mutated ? Role::State : Role::Weight,
                           tensors.size(), weight.is_mutated);
      }
      tensors.emplace_back(tensor_from_storage(storage, real.dtype(), real.sizes(), real.strides(),
                                               real.storage_offset()));
    }
    return tensors;
  }

  Tensor on_meta(const Tensor& tensor) {
    return tensor.is_meta() ? tensor : trace_.adopt(tensor, node_);
  }

  void intercept(const Operator& op, Stack& stack) {
    const bool is_structured = op.kind() == Operator::Kind::Structured;
    if (!is_structured && !op.has_kernel(DispatchKey::Composite)) return run_on_values(op, stack);

    for (size_t i = 0; i < stack.size(); ++i) {
      if (op.schema().arguments[i].type == SchemaType::Device) stack[i] = Device(kMeta);
    }
    if (!is_structured) return op.call_boxed(stack);  // a view or an allocation

    // A call on nothing but wrapped numbers would run on the CPU, and only now.
    bool has_meta = false;
    for (const IValue& value : stack) {
      for_each_tensor(value, [&](const Tensor& tensor) { has_meta |= tensor.is_meta(); });
    }
    map_tensors(stack, [&](const Tensor& tensor) {
      return tensor.is_wrapped_number() && has_meta ? tensor : on_meta(tensor);
    });
    Stack arguments = stack;
    op.call_boxed(stack);
    if (channels_last_ && wants_channels_last(op, arguments)) {
      const Tensor result = stack[0].toTensor();
      if (result.dtype() == kFloat && result.numel() > 0) stack[0] = with_channels_last(result);
    }
    trace_.add_call(op, std::move(arguments), stack, node_);
  }

  /// Tells the steps of the node that has ended, and their buffers, what the graph knows of it.
  void finish_node() {
    for (; finished_steps_ < trace_.steps.size() && node_ < graph_.nodes.size();
         ++finished_steps_) {
      Step& step = trace_.steps[finished_steps_];
      step.is_write_back = graph_.nodes[node_].is_write_back;
      const ShapeDependence& dependence = dependence_[node_];
      bool varies = dependence.varies && (dependence.reads_varying_view || !rearranges(step));
      for (const BufferId id : step.reads) {
        trace_.buffers[id].is_viewed_by_shapes |= dependence.reads_varying_view;
        varies |= trace_.buffers[id].depends_on_shapes;
      }
      for (const BufferId id : step.writes) trace_.buffers[id].depends_on_shapes |= varies;
    }
  }

  /// Such as the copy in which `einsum` reorders a weight. The other operand's size is not in it.
  bool rearranges(const Step& step) {
    if (!step.is(OpId::copy_out) || !trace_.is_whole_temporary(step.output())) return false;
    const Tensor& source = step["src"].toTensor();
    return source.is_meta() && source.sizes() == step.output().sizes() &&
           source.is_non_overlapping_and_dense();
  }

  /// A batch norm follows an image's layout by itself, but not a sequence's.
  bool wants_channels_last(const Operator& op, const Stack& arguments) {
    if (op.id() == OpId::convolution) return trace_.is_constant(arguments[1].toTensor());
    return op.id() == OpId::_native_batch_norm_legit_no_training &&
           arguments[0].toTensor().dim() == 3 && arguments[0].toTensor().stride(1) == 1;
  }

  /// A kernel without a meta function can run only now, and so only on constants.
  void run_on_values(const Operator& op, Stack& stack) {
    const auto refuse = [&] {
      // NOLINTNEXTLINE(bugprone-std-exception-baseclass): no handler of errors may take it
      throw NeedsValues{str("node ", graph_.nodes[node_].name, " calls ", qualified_name(op),
                            ", which needs the values of its arguments")};
    };
    if (op.traits().is_random) refuse();
    for (const SchemaArgument& argument : op.schema().arguments) {
      if (argument.is_written()) refuse();
    }
    map_tensors(stack, [&](const Tensor& tensor) {
      if (!trace_.is_constant(tensor)) refuse();
      return tensor.is_meta() ? value_of(tensor, refuse) : tensor;
    });
    for (size_t i = 0; i < stack.size(); ++i) {
      if (op.schema().arguments[i].type == SchemaType::Device) stack[i] = Device(kCPU);
    }
    op.call_boxed(stack);
    map_tensors(stack, [&](const Tensor& tensor) { return on_meta(tensor); });
  }

  /// Runs the steps so far on which a constant depends.
  Tensor value_of(const Tensor& tensor, FunctionRef<void()> refuse) {
    for (; indexed_steps_ < trace_.steps.size(); ++indexed_steps_) {
      for (const BufferId id : trace_.steps[indexed_steps_].writes) {
        writers_[id].push_back(indexed_steps_);
      }
    }
    std::vector<BufferId> pending = {trace_.id_of(tensor)};
    std::set<BufferId> seen = {pending[0]};
    std::set<size_t> needed;
    while (!pending.empty()) {
      const BufferId id = pending.back();
      pending.pop_back();
      // It was constant when it was read, but has been overwritten since.
      if (!trace_.buffers[id].is_constant) refuse();
      for (const size_t writer : writers_[id]) {
        needed.insert(writer);
        for (const BufferId read : trace_.steps[writer].reads) {
          if (seen.insert(read).second) pending.push_back(read);
        }
      }
    }
    Evaluator evaluator(graph_, weights_, trace_);
    for (const size_t index : needed) evaluator.run(trace_.steps[index]);
    return evaluator.value_of(tensor);
  }

  /// A handler of warnings may run another model meanwhile.
  Recorder* outer_ = std::exchange(active_, this);
  const Graph& graph_;
  WeightStore& weights_;
  bool channels_last_;
  Trace trace_;
  std::vector<ShapeDependence> dependence_ = find_shape_dependence(graph_);
  size_t node_ = 0;
  size_t finished_steps_ = 0;
  std::unordered_map<BufferId, std::vector<size_t>> writers_;
  size_t indexed_steps_ = 0;
};

thread_local Recorder* Recorder::active_ = nullptr;

}  // namespace

Trace record(const Graph& graph, WeightStore& weights, TensorList inputs, bool channels_last,
             std::vector<Tensor>& outputs) {
  return Recorder(graph, weights, channels_last).run(inputs, outputs);
}

}  // namespace at::inline mini::runtime::detail
