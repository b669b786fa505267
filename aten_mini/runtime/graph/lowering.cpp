// What exported graphs call besides operators: Python's arithmetic, queries of sizes, and checks.

#include <algorithm>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/lowering.h>

namespace at::inline mini::runtime::detail {
namespace {

using Results = std::vector<Operand>;
using Rule = Results (*)(Builder& builder, const Call& call);

std::string_view message_of(const Call& call) {
  const Operand* message = call.find("assert_msg");
  const auto* text = message != nullptr ? message->constant.get_if<std::string>() : nullptr;
  return text != nullptr ? std::string_view(*text) : "a condition is false";
}

template <Node::Kind kKind>
Results query(Builder& builder, const Call& call) {
  const bool takes_dim = kKind == Node::Kind::Size || kKind == Node::Kind::Stride;
  return {builder.query(kKind, {call["self"], takes_dim ? call["dim"] : Operand()})};
}

Results assertion(Builder& builder, const Call& call) {
  builder.require(call.at(0), message_of(call));
  return {};
}

Results constrain_range(Builder& builder, const Call& call) {
  for (const Function function : {Function::Ge, Function::Le}) {
    Operand bound = call.or_none(function == Function::Ge ? "min" : "max");
    if (bound.kind == Operand::Kind::Constant && bound.constant.isNone()) {
      if (function == Function::Le || !call.target.ends_with("for_size")) continue;
      bound = constant_operand(0);
    }
    builder.require(builder.compute(function, {call.at(0), bound}),
                    "a size that depends on values is outside its exported range");
  }
  return {};
}

/// A token orders the calls that have side effects. Ours keep their order anyway, so it is None.
Results with_effects(Builder& builder, const Call& call) {
  const auto* target = call.at(1).constant.get_if<std::string>();
  check_intact(target != nullptr && call.result_count > 0, "with_effects names no operator");
  const Operator* op = find_operator(normalize_target(*target));
  if (op == nullptr)
    fail<NotImplementedError>("a call of ", describe_missing(normalize_target(*target)));
  // The positional arguments of the inner call have no names.
  std::vector<NamedOperand> arguments(call.arguments.begin() + 2, call.arguments.end());
  for (size_t i = 0; i < std::min(arguments.size(), op->schema().arguments.size()); ++i) {
    if (arguments[i].name.empty()) arguments[i].name = op->schema().arguments[i].name;
  }
  Results results = builder.call(*op, arguments, call.result_count - 1);
  results.insert(results.begin(), Operand());
  results.resize(call.result_count);
  return results;
}

/// For a call whose answer the export has written into the later nodes.
Results answered(Builder& /*builder*/, const Call& call) { return Results(call.result_count); }

constexpr std::pair<std::string_view, Rule> kLowerings[] = {
    {"aten::promote_types", answered},
    {"aten::sym_size.int", query<Node::Kind::Size>},
    {"aten::sym_stride.int", query<Node::Kind::Stride>},
    {"aten::sym_numel", query<Node::Kind::Numel>},
    {"aten::sym_storage_offset", query<Node::Kind::StorageOffset>},
    {"aten::sym_constrain_range", constrain_range},
    {"aten::sym_constrain_range_for_size", constrain_range},
    {"aten::_assert_scalar", assertion},
    {"aten::_assert_async", assertion},
    {"aten::_assert_async.msg", assertion},
    {"higher_order::auto_functionalized", lower_functionalized},
    {"higher_order::auto_functionalized_v2", lower_functionalized},
    {"higher_order::with_effects", with_effects},
};

Rule find_rule(std::string_view target) {
  for (const auto& [name, rule] : kLowerings) {
    if (name == target) return rule;
  }
  return nullptr;
}

/// The view that an operator such as `squeeze_` makes of its own argument. Later nodes name the
/// result, so the view serves as well, and leaves the headers of inputs and weights alone.
const Operator* find_functional_view(const Operator& op) {
  const Schema& schema = op.schema();
  std::string_view name = schema.name;
  if (!name.ends_with('_')) return nullptr;
  name.remove_suffix(1);
  for (const Operator* other : find_overloads(str(schema.name_space, "::", name))) {
    const Schema& view = other->schema();
    if (!view.results.empty() && view.results[0].is_always_view &&
        std::ranges::equal(view.arguments, schema.arguments, {}, &SchemaArgument::type,
                           &SchemaArgument::type)) {
      return other;
    }
  }
  return nullptr;
}

std::optional<Function> find_python_function(std::string_view target, size_t argument_count = 1) {
  const std::string_view module = target.substr(0, target.rfind('.'));
  const bool is_known =
      module == "_operator" || module == "math" || module == "builtins" || module == "torch";
  return is_known ? find_function(target, argument_count) : std::nullopt;
}

}  // namespace

std::string normalize_target(std::string_view target) {
  constexpr std::string_view kPrefix = "torch.ops.";
  constexpr std::string_view kUnnamed = ".default";
  if (!target.starts_with(kPrefix)) return std::string(target);
  target.remove_prefix(kPrefix.size());
  if (target.ends_with(kUnnamed)) target.remove_suffix(kUnnamed.size());
  const size_t dot = target.find('.');
  if (dot == std::string_view::npos) return std::string(target);
  return str(target.substr(0, dot), "::", target.substr(dot + 1));
}

bool can_lower(std::string_view target) {
  return find_rule(target) != nullptr || find_operator(target) != nullptr ||
         find_python_function(target).has_value();
}

Results lower(Builder& builder, const Call& call) {
  if (const Rule rule = find_rule(call.target)) return rule(builder, call);
  if (const Operator* op = find_operator(call.target)) {
    const Operator* view = find_functional_view(*op);
    Results results =
        builder.call(view != nullptr ? *view : *op, call.arguments, call.result_count);
    builder.graph().nodes.back().is_in_place_view = view != nullptr;
    return results;
  }
  const std::optional<Function> function = find_python_function(call.target, call.arguments.size());
  check<NotImplementedError>(function.has_value(), "a call of ", call.target);
  std::vector<Operand> numbers;
  for (const NamedOperand& argument : call.arguments) append_flattened(numbers, argument.operand);
  return {builder.compute(*function, std::move(numbers))};
}

}  // namespace at::inline mini::runtime::detail
