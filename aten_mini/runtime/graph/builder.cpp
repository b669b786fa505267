#include <algorithm>

#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/dispatch/selection.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/builder.h>

namespace at::inline mini::runtime::detail {
namespace {

const Operand* find_named(ArrayRef<NamedOperand> arguments, std::string_view name) {
  for (const NamedOperand& argument : arguments) {
    if (argument.name == name) return &argument.operand;
  }
  return nullptr;
}

IValue default_of(const SchemaArgument& argument) {
  check_intact(argument.default_value != nullptr, "the argument ", argument.name, " is missing");
  const Schema alone{"", "", "", "", {&argument, 1}, {}};
  return at::detail::box_arguments(alone, &argument.default_value)[0];
}

Operand bind(const Schema& schema, const SchemaArgument& argument, const Operand* given) {
  const bool is_factory = schema.arguments[0].type != SchemaType::Tensor;
  if (argument.type == SchemaType::Device && is_factory) return {Operand::Kind::Device, 0, {}, {}};
  if (given == nullptr || std::string_view(argument.name) == "pin_memory") {
    return constant_operand(default_of(argument));
  }
  return *given;
}

bool is_training(const Operator& op, ArrayRef<Operand> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const SchemaArgument& argument = op.schema().arguments[i];
    if (!argument.marks_training() || arguments[i].kind != Operand::Kind::Constant) continue;
    const IValue& value = arguments[i].constant;
    const bool is_zero = value.isScalar() && !value.toScalar().toBool();
    if (argument.type == SchemaType::Tensor ? value.isNone() : is_zero) return false;
  }
  return op.schema().has_training_mode();
}

}  // namespace

const Operand* Call::find(std::string_view name) const { return find_named(arguments, name); }

const Operand& Call::operator[](std::string_view name) const {
  const Operand* found = find(name);
  check_intact(found != nullptr, "the argument ", name, " is missing");
  return *found;
}

Operand Call::or_none(std::string_view name) const {
  const Operand* found = find(name);
  return found != nullptr ? *found : Operand();
}

const Operand& Call::at(size_t position) const {
  check_intact(position < arguments.size(), "argument ", position, " is missing");
  return arguments[position].operand;
}

std::string describe_missing(std::string_view name) {
  return str(printable(name), at::detail::is_left_out(name) ? kLeftOutRemark : "");
}

ValueId Builder::add_value(bool is_tensor) {
  const auto id = static_cast<ValueId>(graph_.values.size());
  Value& value = graph_.values.emplace_back();
  value.is_tensor = is_tensor;
  value.base = value.root = id;
  return id;
}

Node& Builder::add_node(Node::Kind kind, std::vector<Operand> arguments) {
  Node& node = graph_.nodes.emplace_back();
  node.name = node_name_;
  node.kind = kind;
  node.arguments = std::move(arguments);
  return node;
}

std::vector<Operand> Builder::call(const Operator& op, ArrayRef<NamedOperand> arguments,
                                   size_t list_length) {
  const Schema& schema = op.schema();
  for (const NamedOperand& given : arguments) {
    const auto matches = [&](const SchemaArgument& known) { return given.name == known.name; };
    if (std::none_of(schema.arguments.begin(), schema.arguments.end(), matches)) {
      fail<NotImplementedError>("the argument ", printable(given.name));
    }
  }
  std::vector<Operand> bound;
  for (const SchemaArgument& argument : schema.arguments) {
    bound.push_back(bind(schema, argument, find_named(arguments, argument.name)));
  }
  check<NotImplementedError>(!is_training(op, bound),
                             "training mode: call model.eval() before exporting");
  Node& node = add_node(Node::Kind::Call, std::move(bound));
  node.op = &op;
  std::vector<Operand> results;
  for (const SchemaResult& result : schema.results) {
    const bool is_list = result.type == SchemaType::TensorList;
    for (size_t i = 0; i < (is_list ? list_length : 1); ++i) {
      node.results.push_back(add_value(is_list || result.type == SchemaType::Tensor));
      results.push_back(value_operand(node.results.back()));
    }
  }
  return results;
}

Operand Builder::call(OpId id, std::vector<Operand> arguments) {
  const Operator& op = get_operator(id);
  std::vector<NamedOperand> named;
  named.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    named.push_back({op.schema().arguments[i].name, std::move(arguments[i])});
  }
  return call(op, named)[0];
}

Operand Builder::query(Node::Kind kind, std::vector<Operand> arguments) {
  const ValueId result = add_value(false);
  add_node(kind, std::move(arguments)).results = {result};
  return value_operand(result);
}

Operand Builder::compute(Function function, std::vector<Operand> arguments) {
  check_argument_count(function, arguments.size());
  Operand result = query(Node::Kind::Arithmetic, std::move(arguments));
  graph_.nodes.back().function = function;
  return result;
}

std::vector<Operand> Builder::mark(Node::Kind kind, std::vector<Operand> arguments,
                                   ArrayRef<Operand> models) {
  Node& node = add_node(kind, std::move(arguments));
  std::vector<Operand> results;
  for (const Operand& model : models) {
    node.results.push_back(
        add_value(model.kind == Operand::Kind::Value && graph_.values[model.value].is_tensor));
    results.push_back(value_operand(node.results.back()));
  }
  return results;
}

void Builder::require(Operand condition, std::string_view message) {
  add_node(Node::Kind::Assert,
           {std::move(condition), constant_operand(std::string_view(printable(message)))});
}

}  // namespace at::inline mini::runtime::detail
