#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/operands.h>

namespace at::inline mini::runtime::detail {
namespace {

int64_t to_integer(const IValue& value) { return value.isBool() ? value.toBool() : value.toInt(); }
double to_real(const IValue& value) { return value.toScalar().toDouble(); }
Tensor to_tensor(const IValue& value) { return value.toTensor(); }
std::optional<Tensor> to_optional_tensor(const IValue& value) {
  return value.isNone() ? std::nullopt : std::optional(value.toTensor());
}

template <class T>
IValue gather(const Operand& list, ArrayRef<IValue> values, T (*convert)(const IValue&)) {
  std::vector<T> items;
  items.reserve(list.items.size());
  for (const Operand& item : list.items) items.push_back(convert(resolve(item, values)));
  return items;
}

IValue resolve_list(const SchemaArgument& argument, const Operand& list, ArrayRef<IValue> values) {
  switch (argument.type) {
    case SchemaType::IntList: return gather(list, values, to_integer);
    case SchemaType::FloatList: return gather(list, values, to_real);
    case SchemaType::TensorList: return gather(list, values, to_tensor);
    case SchemaType::OptionalTensorList: return gather(list, values, to_optional_tensor);
    default: fail<TypeError>(argument.name, " cannot be a list");
  }
}

}  // namespace

Operand constant_operand(IValue constant) {
  return {Operand::Kind::Constant, 0, std::move(constant), {}};
}
Operand value_operand(ValueId value) { return {Operand::Kind::Value, value, {}, {}}; }
Operand list_operand(std::vector<Operand> items) {
  return {Operand::Kind::List, 0, {}, std::move(items)};
}

void append_flattened(std::vector<Operand>& list, Operand operand) {
  list.insert(list.end(), operand.items.begin(), operand.items.end());
  if (operand.kind != Operand::Kind::List) list.push_back(std::move(operand));
}

const IValue& resolve(const Operand& operand, ArrayRef<IValue> values) {
  return operand.kind == Operand::Kind::Value ? values[operand.value] : operand.constant;
}

IValue resolve_as(const SchemaArgument& argument, const Operand& operand, ArrayRef<IValue> values,
                  Device device) {
  if (operand.kind == Operand::Kind::Device) return device;
  if (operand.kind == Operand::Kind::List) return resolve_list(argument, operand, values);
  const IValue& value = resolve(operand, values);
  if (!value.isScalar()) return value;
  switch (argument.type) {
    case SchemaType::Tensor: return Tensor(wrapped_number(value.toScalar()));
    case SchemaType::Int: return to_integer(value);
    case SchemaType::Float: return to_real(value);
    case SchemaType::Bool: return value.toScalar().toBool();
    default: return value;
  }
}

}  // namespace at::inline mini::runtime::detail
