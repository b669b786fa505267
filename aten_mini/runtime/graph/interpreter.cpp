#include <algorithm>
#include <set>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/dispatch/result_list.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/graph/transfer.h>

namespace at::inline mini::runtime::detail {
namespace {

/// For an operator with one result.
Tensor call(OpId id, ArrayRef<IValue> values) {
  const Operator& op = get_operator(id);
  const at::detail::UnboxedArguments arguments(op.schema(), values);
  UntypedResults results;
  op.call_untyped(arguments.get(), results);
  return tensor_result(op.schema(), arguments.get(), results, 0);
}

void check_assertion(const Scalar& condition, const std::string& message) {
  check(condition.toBool(), "the model's own check failed: ", message);
}

bool is_storage_offset(const Node& node, const SchemaArgument& argument) {
  return argument.type == SchemaType::Int && argument.is_optional() &&
         std::string_view(argument.name) == "storage_offset" && node.op->id() != OpId::Other &&
         node.arguments[0].kind == Operand::Kind::Value;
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
    if (graph_.inputs[i].kind == Port::Kind::Tensor) {
      take_input(i, inputs[i]);
    } else {
      set(graph_.input_details[i].value, Scalar::load(inputs[i].raw_data(), inputs[i].dtype()));
    }
  }
}

void Interpreter::take_input(size_t index, const Tensor& given) {
  const Input& input = graph_.input_details[index];
  Tensor tensor = conform(input.value, given);
  if (input.may_be_mutated && !tensor.is_same(given)) stand_ins_.emplace_back(given, tensor);
  place(input.value, std::move(tensor));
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
  after_node(index);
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
  check_assertion(is_nonzero(condition), message);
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
  const Tensor copy(at::detail::allocate_strided(tensor.sizes(), strides, tensor.dtype(), device_));
  return call(OpId::copy_, {copy, tensor, false});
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
  if (is_view) result = call(OpId::clone, {result, {}});
  place(id, conform(id, result));
}

void Interpreter::run_call(const Node& node) {
  const Schema& schema = node.op->schema();
  at::detail::UnboxedArguments arguments(schema);
  for (const Operand& operand : node.arguments) {
    if (!is_storage_offset(node, arguments.next()) || !resolve(operand, values_).isInt()) {
      add_operand(arguments, operand, values_, device_);
      continue;
    }
    const int64_t shift = shifts_[node.arguments[0].value];
    arguments.add_owned(calculate(Function::Add, {resolve(operand, values_).toInt(), shift}));
  }
  UntypedResults results;
  node.op->call_untyped(arguments.get(), results);
  const bool is_list = gives_list(schema);
  const size_t count = is_list ? results.list.size() : schema.results.size();
  check(count == node.results.size(), "the file expects ", node.results.size(), " results, got ",
        count);
  for (size_t i = 0; i < count; ++i) {
    const ValueId id = node.results[i];
    const bool is_tensor = is_list || schema.results[i].type == SchemaType::Tensor;
    check<TypeError>(is_tensor == graph_.values[id].is_tensor, "the file expects a ",
                     is_tensor ? "number" : "tensor", " as result ", i);
    if (is_tensor) {
      take_result(node, id,
                  is_list ? results.list[i] : tensor_result(schema, arguments.get(), results, i));
    } else {
      values_[id] = results.number;
    }
  }
  if (is_list) at::detail::recycle(std::move(results.list));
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
