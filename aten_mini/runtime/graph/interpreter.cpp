#include <algorithm>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/graph/result_checker.h>

namespace at::inline mini::runtime::detail {
namespace {

IValue call(OpId id, Stack stack) {
  get_operator(id).call_boxed(stack);
  return stack.back();
}

void check_assertion(const IValue& condition, const std::string& message) {
  check(condition.toScalar().toBool(), "the model's own check failed: ", message);
}

bool has_strides(const Tensor& tensor, IntArrayRef strides) {
  for (size_t d = 0; d < strides.size(); ++d) {
    if (tensor.sizes()[d] > 1 && tensor.strides()[d] != strides[d]) return tensor.numel() == 0;
  }
  return true;
}

class Interpreter {
 public:
  Interpreter(const Graph& graph, ArrayRef<std::optional<int64_t>> symbols, Hooks& hooks)
      : graph_(graph),
        hooks_(hooks),
        checker_(graph, symbols),
        values_(graph.values.size()),
        shifts_(graph.values.size()) {}

  std::vector<Tensor> run(TensorList inputs, TensorList weights) {
    for (size_t i = 0; i < weights.size(); ++i) {
      place(graph_.weights[i].value, weights[i]);
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Input& input = graph_.input_details[i];
      if (graph_.inputs[i].kind == Port::Kind::Number) {
        values_[input.value] = Scalar::load(inputs[i].raw_data(), inputs[i].dtype());
        continue;
      }
      const Tensor tensor = conform(input.value, inputs[i]);
      if (input.may_be_mutated && !tensor.is_same(inputs[i])) {
        stand_ins_.emplace_back(inputs[i], tensor);
      }
      place(input.value, tensor);
    }
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      hooks_.before_node(i);
      run_node(graph_.nodes[i]);
    }
    return outputs();
  }

 private:
  /// See Note [Recorded strides].
  Tensor conform(ValueId id, const Tensor& tensor) const {
    const Value& value = graph_.values[id];
    if (!value.needs_recorded_strides) return tensor;
    const DimVector strides = value.recorded->strides_for(tensor.sizes());
    if (has_strides(tensor, strides)) return tensor;
    const IValue copy =
        call(OpId::empty_strided,
             {tensor.sizes(), IntArrayRef(strides), tensor.dtype(), {}, hooks_.device, {}});
    return call(OpId::copy_, {copy, tensor, false}).toTensor();
  }

  void place(ValueId id, const Tensor& tensor) {
    const Value& value = graph_.values[id];
    if (value.base != id && shares_memory(value.base, tensor)) {
      shifts_[id] = shifts_[value.base];
    } else {
      shifts_[id] = tensor.storage_offset() - (value.recorded ? value.recorded->offset : 0);
    }
    values_[id] = tensor;
  }

  /// How much further into its storage `tensor` starts than it did in PyTorch.
  int64_t shift_of(const Operand& tensor) const {
    return tensor.kind == Operand::Kind::Value ? shifts_[tensor.value] : 0;
  }

  bool shares_memory(ValueId id, const Tensor& tensor) const {
    return values_[id].isTensor() && values_[id].toTensor().is_alias_of(tensor);
  }

  bool shares_memory(const Operand& operand, const Tensor& tensor) const {
    bool shares = false;
    for_each_value(operand, [&](ValueId id) { shares |= shares_memory(id, tensor); });
    return shares;
  }

  void take_result(const Node& node, ValueId id, Tensor result) {
    const Value& value = graph_.values[id];
    // What nothing uses may differ, as the statistics that a norm saves do between devices.
    if (value.recorded && value.is_used) checker_.check_result(*value.recorded, result);
    const auto is_base = [&](const Operand& argument) { return shares_memory(argument, result); };
    if (node.must_copy && value.base == id && std::ranges::any_of(node.arguments, is_base)) {
      result = call(OpId::clone, {result, {}}).toTensor();
    }
    place(id, conform(id, result));
  }

  /// A write to a stand-in reaches its input at once, since a later node may fail.
  void write_back(const Node& node) const {
    for (const auto& [input, stand_in] : stand_ins_) {
      bool is_written = false;
      for (size_t i = 0; i < node.arguments.size(); ++i) {
        is_written |= node.writes(i) && shares_memory(node.arguments[i], stand_in);
      }
      if (is_written) call(OpId::copy_, {input, stand_in, false});
    }
  }

  void run_node(const Node& node) try {
    const Stack results = node.kind == Node::Kind::Call ? run_call(node) : evaluate(node);
    check(results.size() == node.results.size(), "the file expects ", node.results.size(),
          " results, got ", results.size());
    for (size_t i = 0; i < results.size(); ++i) {
      const ValueId id = node.results[i];
      if (graph_.values[id].is_tensor) {
        take_result(node, id, results[i].toTensor());
      } else {
        values_[id] = results[i].toScalar();
      }
    }
    if (node.op != nullptr) write_back(node);
    for (const ValueId id : node.last_uses) values_[id] = {};
  } catch (Error& error) {
    error.set_operator(node.op != nullptr
                           ? str("node ", node.name, " (", qualified_name(*node.op), ")")
                           : str("node ", node.name));
    throw;
  }

  Stack run_call(const Node& node) const {
    const Schema& schema = node.op->schema();
    Stack stack;
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      const SchemaArgument& argument = schema.arguments[i];
      stack.push_back(resolve_as(argument, node.arguments[i], values_, hooks_.device));
      if (stack.back().isInt() && std::string_view(argument.name) == "storage_offset" &&
          node.op->id() != OpId::Other) {
        stack.back() =
            calculate(Function::Add, {stack.back().toInt(), shift_of(node.arguments[0])});
      }
    }
    node.op->call_boxed(stack);
    if (stack.size() != 1 || !stack[0].isTensorList()) return stack;
    const TensorList list = stack[0].toTensorList();
    return Stack(list.begin(), list.end());
  }

  Stack evaluate(const Node& node) const {
    const auto argument = [&](size_t i) -> const IValue& {
      return resolve(node.arguments[i], values_);
    };
    switch (node.kind) {
      case Node::Kind::Size: return {argument(0).toTensor().size(argument(1).toInt())};
      case Node::Kind::Stride: return {argument(0).toTensor().stride(argument(1).toInt())};
      case Node::Kind::Numel: return {argument(0).toTensor().numel()};
      case Node::Kind::StorageOffset:
        return {calculate(Function::Sub,
                          {argument(0).toTensor().storage_offset(), shift_of(node.arguments[0])})};
      case Node::Kind::Assert:
        assert_true(argument(0), *argument(1).get_if<std::string>());
        return {};
      default: break;
    }
    std::vector<Scalar> numbers;
    numbers.reserve(node.arguments.size());
    for (size_t i = 0; i < node.arguments.size(); ++i) numbers.push_back(argument(i).toScalar());
    return {calculate(node.function, numbers)};
  }

  void assert_true(const IValue& condition, const std::string& message) const {
    if (!condition.isTensor()) return check_assertion(condition, message);
    check(condition.toTensor().numel() == 1, "a condition must have one element, got shape ",
          condition.toTensor().sizes());
    hooks_.require(condition.toTensor(), message);
  }

  std::vector<Tensor> outputs() const {
    std::vector<Tensor> results;
    for (size_t i = 0; i < graph_.outputs.size(); ++i) {
      const IValue& value = values_[graph_.output_values[i]];
      if (graph_.outputs[i].kind == Port::Kind::Tensor) {
        results.push_back(value.toTensor());
      } else {
        const ScalarType dtype = graph_.outputs[i].dtype;
        results.emplace_back(at::detail::allocate_contiguous({}, dtype, kCPU));
        value.toScalar().store(results.back().raw_data(), dtype);
      }
    }
    return results;
  }

  const Graph& graph_;
  Hooks& hooks_;
  ResultChecker checker_;
  std::vector<IValue> values_;
  std::vector<int64_t> shifts_;
  /// Each input that may be written and has not the recorded strides, with a copy that has.
  std::vector<std::pair<Tensor, Tensor>> stand_ins_;
};

}  // namespace

void Hooks::require(const Tensor& condition, const std::string& message) {
  check_assertion(call(OpId::_local_scalar_dense, {condition}), message);
}

std::vector<Tensor> interpret(const Graph& graph, TensorList inputs, TensorList weights,
                              Hooks& hooks) {
  const std::vector<std::optional<int64_t>> symbols = check_inputs(graph, inputs);
  check(weights.size() == graph.weights.size(), "the graph has ", graph.weights.size(),
        " weights, got ", weights.size());
  return Interpreter(graph, symbols, hooks).run(inputs, weights);
}

}  // namespace at::inline mini::runtime::detail
