// What exported graphs call besides our operators: Python's arithmetic, queries of sizes, checks,
// and PyTorch's internal spellings of operators that we have.

#include <limits>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/lowering.h>

namespace at::inline mini::runtime::detail {
namespace {

using Results = std::vector<Operand>;
using Rule = Results (*)(Builder&, const Call&);

constexpr const char* kTrainingMode = "training mode: call model.eval() before exporting";

Operand constant(IValue value) { return constant_operand(std::move(value)); }

bool is_zero(const Operand& operand) {
  return operand.constant.isScalar() && !operand.constant.toScalar().toBool();
}

/// Calls the operator of the target's name.
Results call_operator(Builder& builder, const Call& call) {
  return builder.call(require_operator(call.target), call.arguments, call.result_count);
}

Operand optional_argument(const Call& call, std::string_view name) {
  const Operand* found = call.find(name);
  return found != nullptr ? *found : Operand();
}

std::string_view message_of(const Call& call) {
  const Operand* message = call.find("assert_msg");
  const auto* text = message != nullptr ? message->constant.get_if<std::string>() : nullptr;
  return text != nullptr ? std::string_view(*text) : "a condition is false";
}

Results first_argument(Builder& /*builder*/, const Call& call) { return {call.at(0)}; }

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
    const Operand bound = optional_argument(call, function == Function::Ge ? "min" : "max");
    if (bound.kind == Operand::Kind::Constant && bound.constant.isNone()) continue;
    builder.require(builder.compute(function, {call.at(0), bound}),
                    "a size that depends on values is outside its exported range");
  }
  return {};
}

Results is_nonzero(Builder& builder, const Call& call) {
  const Operand value = builder.call("aten::_local_scalar_dense", {call["self"]});
  return {builder.compute(Function::Ne, {value, constant(0)})};
}

void check_is_inference(const Call& call) {
  check<NotImplementedError>(is_zero(call["train"]) || is_zero(call["p"]), kTrainingMode);
}

Results dropout(Builder& /*builder*/, const Call& call) {
  check_is_inference(call);
  return {call.at(0)};
}

Results native_dropout(Builder& builder, const Call& call) {
  check_is_inference(call);
  return {builder.call("aten::clone", {call.at(0)}),
          builder.call("aten::ones_like", {call.at(0), constant(kBool)})};
}

Results reshape(Builder& builder, const Call& call) {
  return {builder.call("aten::reshape", {call.at(0), call.at(1)})};
}

/// A softmax whose lines of nothing but -inf give zeros.
Results safe_softmax(Builder& builder, const Call& call) {
  const Operand& self = call["self"];
  const Operand plain =
      builder.call("aten::softmax.int", {self, call["dim"], optional_argument(call, "dtype")});
  const Operand largest =
      builder.call("aten::amax", {self, list_operand({call["dim"]}), constant(true)});
  const Operand is_masked = builder.call(
      "aten::eq.Scalar", {largest, constant(-std::numeric_limits<double>::infinity())});
  return {builder.call("aten::masked_fill.Scalar", {plain, is_masked, constant(0)})};
}

/// The second result serves only gradients.
Results flash_attention(Builder& builder, const Call& call) {
  Call plain{"aten::scaled_dot_product_attention", call.arguments, 1};
  plain.arguments.push_back({"enable_gqa", constant(true)});
  return {call_operator(builder, plain)[0], Operand()};
}

/// Says whether a norm has running statistics, which it must only read.
bool check_statistics(const Call& call, std::string_view updates) {
  const bool has_statistics = call["running_mean"].kind == Operand::Kind::Value;
  check<NotImplementedError>(!has_statistics || is_zero(call[updates]), kTrainingMode);
  return has_statistics;
}

Results norm(Builder& builder, const Call& call) {
  check_statistics(call, call.target == "aten::batch_norm" ? "training" : "use_input_stats");
  return call_operator(builder, call);
}

Results native_batch_norm(Builder& builder, const Call& call) {
  const bool has_statistics = check_statistics(call, "training");
  Call plain{has_statistics ? "aten::_native_batch_norm_legit_no_training"
                            : "aten::_native_batch_norm_legit.no_stats",
             call.arguments, 3};
  std::erase_if(plain.arguments, [&](const NamedOperand& argument) {
    return argument.name.starts_with(has_statistics ? "training" : "running_");
  });
  return call_operator(builder, plain);
}

Results functional_batch_norm(Builder& builder, const Call& call) {
  Results results = native_batch_norm(builder, call);
  results.push_back(call["running_mean"]);
  results.push_back(call["running_var"]);
  return results;
}

Results transpose_matrices(Builder& builder, const Call& call) {
  return {builder.call("aten::transpose.int", {call["self"], constant(-2), constant(-1)})};
}

Results reverse_dims(Builder& builder, const Call& call) {
  const Operand& self = call["self"];
  const Graph& graph = builder.graph();
  check_intact(self.kind == Operand::Kind::Value && graph.values[self.value].recorded.has_value(),
               "self must be a tensor");
  std::vector<int64_t> dims;
  for (size_t d = graph.values[self.value].recorded->sizes.size(); d-- > 0;) {
    dims.push_back(static_cast<int64_t>(d));
  }
  return {builder.call("aten::permute", {self, constant(dims)})};
}

struct Lowering {
  std::string_view target;
  Rule rule;
};

constexpr Lowering kLowerings[] = {
    {"aten::sym_size.int", query<Node::Kind::Size>},
    {"aten::sym_stride.int", query<Node::Kind::Stride>},
    {"aten::sym_numel", query<Node::Kind::Numel>},
    {"aten::sym_storage_offset", query<Node::Kind::StorageOffset>},
    {"aten::sym_constrain_range", constrain_range},
    {"aten::sym_constrain_range_for_size", constrain_range},
    {"aten::_assert_scalar", assertion},
    {"aten::_assert_async", assertion},
    {"aten::_assert_async.msg", assertion},
    {"aten::is_nonzero", is_nonzero},
    {"aten::lift", first_argument},
    {"aten::lift_fresh", first_argument},
    {"aten::positive", first_argument},
    {"aten::dropout", dropout},
    {"aten::dropout_", dropout},
    {"aten::feature_dropout", dropout},
    {"aten::feature_dropout_", dropout},
    {"aten::alpha_dropout", dropout},
    {"aten::alpha_dropout_", dropout},
    {"aten::feature_alpha_dropout", dropout},
    {"aten::feature_alpha_dropout_", dropout},
    {"aten::native_dropout", native_dropout},
    {"aten::_unsafe_view", reshape},
    {"aten::_reshape_alias", reshape},
    {"aten::_safe_softmax", safe_softmax},
    {"aten::_scaled_dot_product_flash_attention_for_cpu", flash_attention},
    {"aten::batch_norm", norm},
    {"aten::instance_norm", norm},
    {"aten::_native_batch_norm_legit", native_batch_norm},
    {"aten::native_batch_norm", native_batch_norm},
    {"aten::_native_batch_norm_legit_functional", functional_batch_norm},
    {"aten::mT", transpose_matrices},
    {"aten::numpy_T", reverse_dims},
    {"higher_order::auto_functionalized", lower_functionalized},
    {"higher_order::auto_functionalized_v2", lower_functionalized},
};

/// Operators that are ours under another name, with their arguments in the same order.
constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
    {"aten::item", "aten::_local_scalar_dense"},
    {"aten::_unsafe_index.Tensor", "aten::index.Tensor"},
    {"aten::_unsafe_index_put", "aten::index_put"},
};

Rule find_rule(std::string_view target) {
  for (const Lowering& lowering : kLowerings) {
    if (lowering.target == target) return lowering.rule;
  }
  return nullptr;
}

/// The view that an operator such as `squeeze_` makes of its own argument. Later nodes name the
/// result, so the view serves as well, and leaves the headers of inputs and weights alone.
const Operator* find_functional_view(std::string_view target) {
  const size_t end = std::min(target.find('.'), target.size());
  if (!target.substr(0, end).ends_with('_')) return nullptr;
  const std::string_view name = target.substr(0, end - 1);
  const Operator* view = find_operator(name == "aten::transpose" ? "aten::transpose.int"
                                                                 : str(name, target.substr(end)));
  const bool is_view = view != nullptr && std::string_view(view->schema().text).ends_with("(a)");
  return is_view ? view : nullptr;
}

const Operator* find_target(std::string_view target) {
  for (const auto& synonym : kSynonyms) {
    if (synonym.first == target) return find_operator(synonym.second);
  }
  const Operator* view = find_functional_view(target);
  return view != nullptr ? view : find_operator(target);
}

std::optional<Function> find_python_function(std::string_view target) {
  const std::string_view module = target.substr(0, target.rfind('.'));
  const bool is_known =
      module == "_operator" || module == "math" || module == "builtins" || module == "torch";
  return is_known ? find_function(target) : std::nullopt;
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
  return find_rule(target) != nullptr || find_target(target) != nullptr ||
         find_python_function(target).has_value();
}

Results lower(Builder& builder, const Call& call) {
  if (const Rule rule = find_rule(call.target)) return rule(builder, call);
  if (const Operator* op = find_target(call.target)) {
    return builder.call(*op, call.arguments, call.result_count);
  }
  const std::optional<Function> function = find_python_function(call.target);
  check<NotImplementedError>(function.has_value(), "a call of ", call.target);
  std::vector<Operand> numbers;
  for (const NamedOperand& argument : call.arguments) {
    const std::vector<Operand>& items = argument.operand.items;
    numbers.insert(numbers.end(), items.begin(), items.end());
    if (argument.operand.kind != Operand::Kind::List) numbers.push_back(argument.operand);
  }
  return {builder.compute(*function, std::move(numbers))};
}

}  // namespace at::inline mini::runtime::detail
