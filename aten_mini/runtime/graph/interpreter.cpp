#include <algorithm>
#include <set>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/operands.h>

namespace at::inline mini::runtime::detail {
namespace {

IValue call(OpId id, Stack stack) {
  get_operator(id).call_boxed(stack);
  return stack.back();
}

void check_assertion(const Scalar& condition, const std::string& message) {
  check(condition.toBool(), "the model's own check failed: ", message);
}

bool has_strides(const Tensor& tensor, IntArrayRef strides) {
  for (size_t d = 0; d < strides.size(); ++d) {
    if (tensor.sizes()[d] > 1 && tensor.strides()[d] != strides[d]) return tensor.numel() == 0;
  }
  return true;
}

}  // namespace

Interpreter::Interpreter(const Graph& graph, Device device)
    : graph_(graph), device_(device), values_(graph.values.size()), shifts_(graph.values.size()) {}

void Interpreter::take_inputs(TensorList inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = graph_.input_details[i];
    if (graph_.inputs[i].kind == Port::Kind::Number) {
      values_[input.value] = Scalar::load(inputs[i].raw_data(), inputs[i].dtype());
      continue;
    }
    Tensor tensor = conform(input.value, inputs[i]);
    if (input.may_be_mutated && !tensor.is_same(inputs[i])) {
      stand_ins_.emplace_back(inputs[i], tensor);
    }
    place(input.value, std::move(tensor));
  }
}

size_t Interpreter::run_node(size_t index) {
  const Node& node = graph_.nodes[index];
  for_each_value(node, [this](ValueId id) { fetch(id); });
  before_node(index);
  try {
    if (node.is_marker()) return run_marker(index);
    if (node.kind == Node::Kind::Call) {
      run_call(node);
    } else if (node.kind == Node::Kind::Assert) {
      run_assertion(node);
    } else {
      values_[node.results[0]] = evaluate(node);
    }
  } catch (Error& error) {
    error.set_operator(node.op != nullptr
                           ? str("node ", node.name, " (", qualified_name(*node.op), ")")
                           : str("node ", node.name));
    throw;
  }
  release(node);
  return index + 1;
}

Tensor Interpreter::output(size_t index) {
  fetch(graph_.output_values[index]);
  const IValue& value = values_[graph_.output_values[index]];
  if (graph_.outputs[index].kind == Port::Kind::Tensor) return value.toTensor();
  const ScalarType dtype = graph_.outputs[index].dtype;
  Tensor number(at::detail::allocate_contiguous({}, dtype, kCPU));
  value.toScalar().store(number.raw_data(), dtype);
  return number;
}

void Interpreter::clear() {
  for (IValue& value : values_) {
    if (!value.isNone()) value = {};
  }
  stand_ins_.clear();
  rounds_.clear();
  stack_.clear();
}

void Interpreter::require(const Tensor& condition, const std::string& message) {
  check_assertion(Scalar::load(condition.raw_data(), condition.dtype()), message);
}

void Interpreter::set(ValueId id, IValue value, int64_t shift) {
  values_[id] = std::move(value);
  shifts_[id] = shift;
}

void Interpreter::place(ValueId id, Tensor tensor) {
  const Value& value = graph_.values[id];
  const int64_t shift =
      value.base != id && shares_memory(value.base, tensor)
          ? shifts_[value.base]
          : tensor.storage_offset() - (value.recorded ? value.recorded->offset : 0);
  set(id, std::move(tensor), shift);
}

/// It reaches the input at once, since a later node may fail.
void Interpreter::write_back(const Tensor& tensor) const {
  for (const auto& [input, stand_in] : stand_ins_) {
    if (stand_in.is_alias_of(tensor)) call(OpId::copy_, {input, stand_in, false});
  }
}

/// A fixed value is worked out again, with those that it needs.
void Interpreter::fetch(ValueId id) {
  const auto is_computed = [&](ValueId other) {
    return graph_.values[other].is_fixed && graph_.values[other].origin == Value::Origin::Node;
  };
  if (!values_[id].isNone()) return;
  if (!is_computed(id)) return provide(id);
  std::set<size_t> needed = {graph_.values[id].source};
  for (auto next = needed.end(); next != needed.begin();) {
    for_each_value(graph_.nodes[*--next], [&](ValueId argument) {
      if (!values_[argument].isNone()) return;
      is_computed(argument) ? void(needed.insert(graph_.values[argument].source))
                            : provide(argument);
    });
  }
  for (const size_t index : needed) {
    before_node(index);
    run_call(graph_.nodes[index]);
  }
}

void Interpreter::release(const Node& node) {
  for (const ValueId id : node.last_uses) values_[id] = {};
}

/// See Note [Recorded strides].
Tensor Interpreter::conform(ValueId id, const Tensor& tensor) const {
  const Value& value = graph_.values[id];
  if (!value.needs_recorded_strides) return tensor;
  const DimVector strides = value.recorded->strides_for(tensor.sizes());
  if (has_strides(tensor, strides)) return tensor;
  const IValue copy = call(OpId::empty_strided,
                           {tensor.sizes(), IntArrayRef(strides), tensor.dtype(), {}, device_, {}});
  return call(OpId::copy_, {copy, tensor, false}).toTensor();
}

bool Interpreter::shares_memory(ValueId id, const Tensor& tensor) const {
  return values_[id].isTensor() && values_[id].toTensor().is_alias_of(tensor);
}

void Interpreter::take_result(const Node& node, ValueId id, Tensor result) {
  const Value& value = graph_.values[id];
  // What nothing uses may differ, as the statistics that a norm saves do between devices.
  if (value.recorded && value.is_used) checker.check_result(*value.recorded, result);
  bool is_view = false;
  if (node.must_copy && value.base == id) {
    for_each_value(node, [&](ValueId argument) { is_view |= shares_memory(argument, result); });
  }
  if (is_view) result = call(OpId::clone, {result, {}}).toTensor();
  place(id, conform(id, result));
}

void Interpreter::run_call(const Node& node) {
  const Schema& schema = node.op->schema();
  stack_.clear();
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const SchemaArgument& argument = schema.arguments[i];
    stack_.push_back(resolve_as(argument, node.arguments[i], values_, device_));
    if (stack_.back().isInt() && std::string_view(argument.name) == "storage_offset" &&
        node.op->id() != OpId::Other && node.arguments[0].kind == Operand::Kind::Value) {
      stack_.back() =
          calculate(Function::Add, {stack_.back().toInt(), shifts_[node.arguments[0].value]});
    }
  }
  node.op->call_boxed(stack_);
  if (stack_.size() == 1 && stack_[0].isTensorList()) {
    const std::vector<Tensor> list = stack_[0].toTensorList().vec();
    stack_.assign(list.begin(), list.end());
  }
  check(stack_.size() == node.results.size(), "the file expects ", node.results.size(),
        " results, got ", stack_.size());
  for (size_t i = 0; i < stack_.size(); ++i) {
    const ValueId id = node.results[i];
    if (graph_.values[id].is_tensor) {
      take_result(node, id, stack_[i].toTensor());
    } else {
      values_[id] = stack_[i].toScalar();
    }
  }
  stack_.clear();
  for (size_t i = 0; !stand_ins_.empty() && i < node.arguments.size(); ++i) {
    if (!node.writes(i)) continue;
    for_each_value(node.arguments[i], [&](ValueId id) { write_back(values_[id].toTensor()); });
  }
}

Scalar Interpreter::evaluate(const Node& node) {
  const auto argument = [&](size_t i) -> const IValue& {
    return resolve(node.arguments[i], values_);
  };
  switch (node.kind) {
    case Node::Kind::Size: return argument(0).toTensor().size(argument(1).toInt());
    case Node::Kind::Stride: return argument(0).toTensor().stride(argument(1).toInt());
    case Node::Kind::Numel: return argument(0).toTensor().numel();
    case Node::Kind::StorageOffset: {
      const int64_t offset = argument(0).toTensor().storage_offset();
      return calculate(Function::Sub, {offset, shifts_[node.arguments[0].value]});
    }
    default: break;
  }
  numbers_.clear();
  for (size_t i = 0; i < node.arguments.size(); ++i) numbers_.push_back(argument(i).toScalar());
  return calculate(node.function, numbers_);
}

void Interpreter::run_assertion(const Node& node) {
  const IValue& condition = resolve(node.arguments[0], values_);
  const std::string& message = *node.arguments[1].constant.get_if<std::string>();
  if (!condition.isTensor()) return check_assertion(condition.toScalar(), message);
  check(condition.toTensor().numel() == 1, "a condition must have one element, got shape ",
        condition.toTensor().sizes());
  require(condition.toTensor(), message);
}

}  // namespace at::inline mini::runtime::detail
