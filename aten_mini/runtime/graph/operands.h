#pragma once

#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/runtime/graph/graph.h>

// Making operands, and turning them into the arguments of a call.

namespace at::inline mini::runtime::detail {

Operand constant_operand(IValue constant);
Operand value_operand(ValueId value);
Operand list_operand(std::vector<Operand> items);
/// Appends `operand`, or its items if it is a list.
void append_flattened(std::vector<Operand>& list, Operand operand);

/// Calls `visit` with each value that `operand` names.
template <class Visit>
void for_each_value(const Operand& operand, const Visit& visit) {
  if (operand.kind == Operand::Kind::Value) visit(operand.value);
  for (const Operand& item : operand.items) {
    if (item.kind == Operand::Kind::Value) visit(item.value);
  }
}

/// The same for all arguments of a node.
template <class Visit>
void for_each_value(const Node& node, const Visit& visit) {
  for (const Operand& argument : node.arguments) for_each_value(argument, visit);
}

/// What a constant or a value stands for, given what each value holds.
const IValue& resolve(const Operand& operand, ArrayRef<IValue> values);

/// Adds any operand to the arguments of a call, converted as Python would convert it.
void add_operand(at::detail::UnboxedArguments& arguments, const Operand& operand,
                 ArrayRef<IValue> values, Device device);

/// The tensor of this index among the results of an untyped call that gives no list.
inline const Tensor& tensor_result(const Schema& schema, const void* const* arguments,
                                   const UntypedResults& results, size_t index) {
  const int argument = schema.results[index].argument;
  return argument >= 0 ? *static_cast<const Tensor*>(arguments[argument]) : results.tensors[index];
}

inline bool gives_list(const Schema& schema) {
  return schema.results.size() == 1 && schema.results[0].type == SchemaType::TensorList;
}

}  // namespace at::inline mini::runtime::detail
