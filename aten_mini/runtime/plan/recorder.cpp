#include <algorithm>

#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/plan/recorder.h>
#include <aten_mini/runtime/plan/tracer.h>

namespace at::inline mini::runtime::detail {
namespace {

using Role = Buffer::Role;

size_t span_bytes(const Tensor& tensor) {
  return storage_bytes(tensor.sizes(), tensor.strides(), 0, tensor.dtype());
}

class GraphRecorder : public Tracer {
 public:
  GraphRecorder(const Graph& graph, WeightStore& weights, bool channels_last)
      : Tracer(graph, weights, 0, graph.nodes.size(), channels_last) {}

  void record(TensorList inputs, Plan& plan) {
    checker = plan.checker;
    const std::vector<Tensor> stand_ins = stand_in_inputs(inputs);
    watch([&] { take_inputs(stand_ins); });
    run_nodes();
    std::vector<Tensor> results;
    watch([&] {
      for (size_t i = 0; i < graph_.outputs.size(); ++i) results.push_back(output(i));
    });
    for (size_t i = 0; i < results.size(); ++i) {
      const Tensor result = on_meta(results[i]);
      const Tensor& out = plan.outputs.emplace_back(
          at::detail::allocate_contiguous(result.sizes(), result.dtype(), kMeta));
      declare(out.storage(), Role::Output, i);
      trace.add_copy(out, result, end_);
    }
    plan.trace = std::move(trace);
  }

 private:
  std::vector<Tensor> stand_in_inputs(TensorList inputs) {
    std::vector<Tensor> tensors = inputs.vec();
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (graph_.inputs[i].kind == Port::Kind::Number) continue;
      const Tensor& input = inputs[i];
      const Storage storage =
          stand_in(span_bytes(input), Role::Input, i, graph_.input_details[i].may_be_mutated);
      tensors[i] =
          Tensor(tensor_from_storage(storage, input.dtype(), input.sizes(), input.strides()));
    }
    return tensors;
  }
};

class RegionRecorder : public Tracer {
 public:
  RegionRecorder(const Graph& graph, WeightStore& weights, const Interpreter& run, size_t begin,
                 size_t end, bool channels_last)
      : Tracer(graph, weights, begin, end, channels_last), run_(run) {
    checker = run.checker;
    plan_.region.begin = begin;
    plan_.region.end = end;
  }

  Plan record() {
    run_nodes();
    for (size_t n = begin_; n < end_; ++n) {
      for (const ValueId id : graph_.nodes[n].results) {
        if (!(*this)[id].isNone() && !graph_.values[id].is_fixed) leave(id);
      }
    }
    for (const Crossing& input : plan_.region.inputs) {
      if ((*this)[input.id].isNone()) plan_.region.last_uses.push_back(input.id);
    }
    plan_.trace = std::move(trace);
    return std::move(plan_);
  }

  const std::vector<Crossing>& inputs() const { return plan_.region.inputs; }

 private:
  void provide(ValueId id) override {
    const Value& value = graph_.values[id];
    if (value.is_fixed) return Tracer::provide(id);
    check(!run_[id].isNone(), "a node reads a value that is None");
    std::vector<Crossing>& inputs = plan_.region.inputs;
    Crossing input = {id, run_[id], run_.shift_of(id), Role::Input, inputs.size()};
    if (input.value.isTensor()) {
      const Tensor& real = run_[id].toTensor();
      const auto first = std::ranges::find_if(inputs, [&](const Crossing& other) {
        return value.is_placed && lie_together(graph_, run_, other.id, id);
      });
      input.index = first - inputs.begin();
      const size_t nbytes = value.is_placed ? real.storage().nbytes() : span_bytes(real);
      const Storage storage = first != inputs.end()
                                  ? first->value.toTensor().storage()
                                  : stand_in(nbytes, Role::Input, input.index, value.is_written);
      input.value = Tensor(tensor_from_storage(storage, real.dtype(), real.sizes(), real.strides(),
                                               value.is_placed ? real.storage_offset() : 0));
    }
    inputs.push_back(input);
    // A header of its own, which an operator such as `resize_` may change.
    set(id,
        input.value.isTensor() ? placed_in(input.value.toTensor().storage(), input.value.toTensor())
                               : input.value,
        input.shift);
  }

  void leave(ValueId id) {
    Crossing output = {id, (*this)[id], shift_of(id)};
    if (output.value.isTensor()) {
      Tensor tensor = on_meta(output.value.toTensor());
      if (trace.buffer_of(tensor).role == Role::Temporary) {
        tensor = placed_in(output_for(tensor), tensor);
      }
      output.role = trace.buffer_of(tensor).role;
      output.index = trace.buffer_of(tensor).index;
      output.value = std::move(tensor);
    }
    plan_.region.outputs.push_back(std::move(output));
  }

  /// A copy of the whole buffer, which the passes then avoid.
  const Storage& output_for(const Tensor& tensor) {
    Storage& storage = outputs_[trace.id_of(tensor)];
    if (storage) return storage;
    const size_t nbytes = tensor.storage().nbytes();
    const ScalarType dtype = nbytes % tensor.element_size() == 0 ? tensor.dtype() : kByte;
    const auto count = static_cast<int64_t>(nbytes / elementSize(dtype));
    const Tensor& out =
        plan_.outputs.emplace_back(at::detail::allocate_contiguous({count}, dtype, kMeta));
    declare(out.storage(), Role::Output, plan_.outputs.size() - 1);
    trace.add_copy(out, Tensor(tensor_from_storage(tensor.storage(), dtype, {count}, {1})),
                   graph_.nodes.size());
    return storage = out.storage();
  }

  const Interpreter& run_;
  Plan plan_;
  /// By the buffer that each is a copy of.
  std::unordered_map<BufferId, Storage> outputs_;
};

}  // namespace

Plan record_graph(const Graph& graph, WeightStore& weights, TensorList inputs, bool channels_last) {
  Plan plan;
  plan.checker = ResultChecker(graph, check_inputs(graph, inputs));
  plan.signature = Signature(graph, inputs);
  const auto marker = std::ranges::find_if(graph.nodes, &Node::is_marker);
  if (marker != graph.nodes.end()) {
    plan.cut_because =
        str("node ", marker->name, " is a ", marker->kind == Node::Kind::If ? "branch" : "loop");
    return plan;
  }
  try {
    GraphRecorder(graph, weights, channels_last).record(inputs, plan);
  } catch (NeedsValues& needs) {
    plan.cut_because = std::move(needs.reason);
  }
  return plan;
}

Plan record_region(const Graph& graph, WeightStore& weights, const Interpreter& run, size_t begin,
                   bool channels_last) {
  for (size_t end = furthest_end(graph, begin);;) {
    RegionRecorder recorder(graph, weights, run, begin, end, channels_last);
    // The interpreter meets the same error, after all that the module did before it.
    try {
      return recorder.record();
    } catch (const OutOfMemoryError&) {
      throw;
    } catch (const Error&) {
      if (recorder.next == end) throw;
    } catch (const NeedsValues&) {  // NOLINT(bugprone-empty-catch)
    }
    end = recorder.next;
    if (end > begin) continue;
    Plan plan;
    plan.region = {begin, begin, recorder.inputs(), {}, {}};
    return plan;
  }
}

}  // namespace at::inline mini::runtime::detail
