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
    checker.expect_inputs(graph_, inputs);
    watch([&] {
      for (size_t i = 0; i < inputs.size(); ++i) enter(i, inputs[i]);
    });
    run_nodes();
    watch([&] {
      for (size_t i = 0; i < graph_.outputs.size(); ++i) output(i);
    });
    for (size_t i = 0; i < graph_.outputs.size(); ++i) {
      const Tensor result = on_meta(result_of(i));
      const Tensor& out = plan.outputs.emplace_back(
          trace.sizes.allocate(trace.sizes.geometry_of(result).sizes, result.dtype()));
      declare(out.storage(), Role::Output, i);
      trace.add_copy(out, result, end_);
    }
    finish(plan);
  }

 private:
  void enter(size_t index, const Tensor& input) {
    const ValueId id = graph_.input_details[index].value;
    Signature words;
    if (graph_.inputs[index].kind == Port::Kind::Number) {
      set(id, number_in(input));
      words.add_number(number_in(input));
      return script_.add_input(id, words, true);
    }
    const Storage storage =
        stand_in(span_bytes(input), Role::Input, index, graph_.input_details[index].may_be_mutated);
    const Tensor tensor(
        tensor_from_storage(storage, input.dtype(), input.sizes(), input.strides()));
    set(id, tensor);
    words.add_tensor(tensor, index, false, 0);
    script_.add_input(id, words, may_vary(id));
    script_.begin_input(index);
    take_input(index, tensor);
    script_.end_turn();
  }

  Tensor result_of(size_t index) {
    const ValueId id = graph_.output_values[index];
    if (graph_.outputs[index].kind == Port::Kind::Tensor) return script_.tensor_of(id);
    Tensor number = output(index);
    const Size bits = script_.bits_of(id);
    if (number.dtype() == (*this)[id].toScalar().type()) {
      return trace.sizes.number(number_in(number), bits);
    }
    trace.sizes.fix(bits);
    return number;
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
    for (const ValueId id : plan_.region.inputs) {
      if ((*this)[id].isNone()) plan_.region.last_uses.push_back(id);
    }
    plan_.region.describe(graph_, run_, plan_.signature);
    finish(plan_);
    return std::move(plan_);
  }

 private:
  void provide(ValueId id) override {
    const Value& value = graph_.values[id];
    if (value.is_fixed) return Tracer::provide(id);
    std::vector<ValueId>& inputs = plan_.region.inputs;
    inputs.push_back(id);
    Signature words;
    const size_t index = plan_.region.describe(graph_, run_, inputs.size() - 1, words);
    storages_.emplace_back();
    if (run_[id].isTensor()) {
      const Tensor& real = run_[id].toTensor();
      if (!storages_[index]) {
        storages_[index] = stand_in(words.words[kBytesWord], Role::Input, index, value.is_written);
      }
      set(id,
          Tensor(tensor_from_storage(storages_[index], real.dtype(), real.sizes(), real.strides(),
                                     words.words[kOffsetWord])),
          words.words.back());
    } else {
      set(id, run_[id]);
    }
    script_.add_input(id, words, may_vary(id));
  }

  void leave(ValueId id) {
    Region::Output output = {id, (*this)[id]};
    if (output.value.isTensor()) {
      Tensor tensor = on_meta(script_.tensor_of(id));
      if (trace.buffer_of(tensor).role == Role::Temporary) {
        tensor =
            trace.sizes.place(output_for(tensor), tensor.dtype(), trace.sizes.geometry_of(tensor));
      }
      output.role = trace.buffer_of(tensor).role;
      output.index = trace.buffer_of(tensor).index;
      output.value = std::move(tensor);
      output.shift = script_.shift_of(id);
    } else {
      output.bits = script_.bits_of(id);
    }
    plan_.region.outputs.push_back(std::move(output));
  }

  /// A copy of the whole buffer, which the passes then avoid.
  const Storage& output_for(const Tensor& tensor) {
    Storage& storage = outputs_[trace.id_of(tensor)];
    if (storage) return storage;
    SizeTape& sizes = trace.sizes;
    const Size nbytes = sizes.geometry_of(tensor).nbytes;
    const Size rest = sizes.apply([](IntArrayRef both) { return both[0] % both[1]; },
                                  {nbytes, tensor.element_size()});
    const ScalarType dtype = sizes.fix(rest) == 0 ? tensor.dtype() : kByte;
    const Size count = sizes.quotient(nbytes, static_cast<int64_t>(elementSize(dtype)));
    const Tensor& out = plan_.outputs.emplace_back(sizes.allocate(count, dtype));
    declare(out.storage(), Role::Output, plan_.outputs.size() - 1);
    trace.add_copy(out, sizes.place(tensor.storage(), dtype, {nbytes, 0, {count}, {1}}),
                   graph_.nodes.size());
    return storage = out.storage();
  }

  const Interpreter& run_;
  Plan plan_;
  /// Of the inputs that are the first in their buffer.
  std::vector<Storage> storages_;
  /// By the buffer that each is a copy of.
  std::unordered_map<BufferId, Storage> outputs_;
};

}  // namespace

Plan record_graph(const Graph& graph, WeightStore& weights, TensorList inputs, bool channels_last) {
  Plan plan;
  check_inputs(graph, inputs);
  plan.signature.assign(graph, inputs);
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
    plan.region = {begin, begin, {}, {}, {}};
    return plan;
  }
}

}  // namespace at::inline mini::runtime::detail
