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
void add_items(at::detail::UnboxedArguments& arguments, const Operand& list,
               ArrayRef<IValue> values, T (*convert)(const IValue&)) {
  at::detail::PooledVector<T> items;
  items.reserve(list.items.size());
  for (const Operand& item : list.items) items.push_back(convert(resolve(item, values)));
  arguments.add_list(std::move(items));
}

void add_list(at::detail::UnboxedArguments& arguments, const Operand& list,
              ArrayRef<IValue> values) {
  switch (arguments.next().type) {
    case SchemaType::IntList: return add_items(arguments, list, values, to_integer);
    case SchemaType::FloatList: return add_items(arguments, list, values, to_real);
    case SchemaType::TensorList: return add_items(arguments, list, values, to_tensor);
    case SchemaType::OptionalTensorList:
      return add_items(arguments, list, values, to_optional_tensor);
    default: fail<TypeError>(arguments.next().name, " cannot be a list");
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

void add_operand(at::detail::UnboxedArguments& arguments, const Operand& operand,
                 ArrayRef<IValue> values, Device device) {
  if (operand.kind == Operand::Kind::Device) return arguments.add_owned(device);
  if (operand.kind == Operand::Kind::List) return add_list(arguments, operand, values);
  const IValue& value = resolve(operand, values);
  const SchemaType type = arguments.next().type;
  if (!value.isScalar()) return arguments.add(value);
  if (type == SchemaType::Tensor)
    return arguments.add_owned(Tensor(wrapped_number(value.toScalar())));
  if (type == SchemaType::Int && !value.isInt()) return arguments.add_owned(to_integer(value));
  if (type == SchemaType::Float && !value.isDouble()) return arguments.add_owned(to_real(value));
  if (type == SchemaType::Bool && !value.isBool())
    return arguments.add_owned(value.toScalar().toBool());
  arguments.add(value);
}

}  // namespace at::inline mini::runtime::detail
