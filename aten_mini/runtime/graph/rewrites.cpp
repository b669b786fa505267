#include <algorithm>
#include <limits>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/rewrites.h>

namespace at::inline mini::runtime::detail {
namespace {

constexpr const char* kTrainingMode = "training mode: call model.eval() before exporting";

Operand constant(IValue value) { return constant_operand(std::move(value)); }

bool is_zero(const Operand& operand) {
  return operand.constant.isScalar() && !operand.constant.toScalar().toBool();
}

/// Calls the operator of the target's name.
Results call_operator(Builder& builder, const Call& call) {
  return builder.call(require_operator(call.target), call.arguments, call.result_count);
}

Results first_argument(Builder& /*builder*/, const Call& call) { return {call.at(0)}; }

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
      builder.call("aten::softmax.int", {self, call["dim"], call.or_none("dtype")});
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

int64_t rank_of(const Builder& builder, const Operand& tensor) {
  const std::vector<Value>& values = builder.graph().values;
  check_intact(tensor.kind == Operand::Kind::Value && values[tensor.value].recorded.has_value(),
               "an argument is no tensor");
  return static_cast<int64_t>(values[tensor.value].recorded->sizes.size());
}

Results reverse_dims(Builder& builder, const Call& call) {
  std::vector<int64_t> dims;
  for (int64_t d = rank_of(builder, call["self"]); d-- > 0;) dims.push_back(d);
  return {builder.call("aten::permute", {call["self"], constant(dims)})};
}

Results swap_dims(Builder& builder, const Call& call) {
  return {builder.call("aten::transpose.int", {call.at(0), call.at(1), call.at(2)})};
}

Results outer(Builder& builder, const Call& call) {
  const Operand column = builder.call("aten::unsqueeze", {call.at(0), constant(1)});
  return {builder.call("aten::mul.Tensor", {column, call.at(1)})};
}

/// With one count for all elements.
Results repeat_interleave(Builder& builder, const Call& call) {
  Operand self = call["self"];
  int64_t rank = 1;
  int64_t dim = 0;
  if (const IValue given = call.or_none("dim").constant; given.isNone()) {
    self = builder.call("aten::flatten.using_ints", {self});
  } else {
    rank = rank_of(builder, self);
    dim = wrap_dim(given.toInt(), rank);
  }
  std::vector<Operand> counts(std::max<int64_t>(rank, 1) + 1, constant(1));
  counts[dim + 1] = call["repeats"];
  self = builder.call("aten::unsqueeze", {self, constant(dim + 1)});
  self = builder.call("aten::repeat", {self, list_operand(std::move(counts))});
  return {builder.call("aten::flatten.using_ints", {self, constant(dim), constant(dim + 1)})};
}

Results variance_and_mean(Builder& builder, const Call& call) {
  const bool has_correction = call.target.ends_with("correction");
  const Call variance{has_correction ? "aten::var.correction" : "aten::var.dim", call.arguments, 1};
  const Operand keepdim = constant(call.find("keepdim") != nullptr && !is_zero(call["keepdim"]));
  return {call_operator(builder, variance)[0],
          builder.call("aten::mean.dim", {call["self"], call.or_none("dim"), keepdim})};
}

constexpr Lowering kRewrites[] = {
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
    {"aten::swapaxes", swap_dims},
    {"aten::swapdims", swap_dims},
    {"aten::outer", outer},
    {"aten::repeat_interleave.self_int", repeat_interleave},
    {"aten::var_mean.dim", variance_and_mean},
    {"aten::var_mean.correction", variance_and_mean},
};

/// Each pair has the same overloads and arguments.
constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
    {"item", "_local_scalar_dense"},
    {"_unsafe_index", "index"},
    {"_unsafe_index_put", "index_put"},
    {"__xor__", "bitwise_xor"},
    {"absolute", "abs"},
    {"arccos", "acos"},
    {"arcsin", "asin"},
    {"arctan", "atan"},
    {"arctan2", "atan2"},
    {"broadcast_to", "expand"},
    {"clip", "clamp"},
    {"concat", "cat"},
    {"concatenate", "cat"},
    {"divide", "div"},
    {"fix", "trunc"},
    {"greater", "gt"},
    {"greater_equal", "ge"},
    {"less", "lt"},
    {"less_equal", "le"},
    {"linalg_matmul", "matmul"},
    {"moveaxis", "movedim"},
    {"multiply", "mul"},
    {"negative", "neg"},
    {"not_equal", "ne"},
    {"special_erf", "erf"},
    {"special_expit", "sigmoid"},
    {"subtract", "sub"},
    {"true_divide", "div"},
};

}  // namespace

ArrayRef<Lowering> rewrites() { return kRewrites; }

std::string resolve_synonym(std::string_view target) {
  constexpr std::string_view kPrefix = "aten::";
  for (const auto& synonym : kSynonyms) {
    if (!target.starts_with(kPrefix) || !target.substr(kPrefix.size()).starts_with(synonym.first)) {
      continue;
    }
    const std::string_view rest = target.substr(kPrefix.size() + synonym.first.size());
    const std::string_view suffix = rest.substr(0, rest.find('.'));
    if (suffix.empty() || suffix == "_") return str(kPrefix, synonym.second, rest);
  }
  return std::string(target);
}

}  // namespace at::inline mini::runtime::detail
