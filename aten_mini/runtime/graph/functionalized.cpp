// `auto_functionalized` and its second version call an operator that writes on copies of its
// arguments. They return its results, or None if it has none, and then the copies.

#include <unordered_map>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/lowering.h>

namespace at::inline mini::runtime::detail {
namespace {

class Unwrapper {
 public:
  Unwrapper(Builder& builder, const Call& call) : builder_(builder) {
    for (const NamedOperand& argument : call.arguments) {
      arguments_.emplace(argument.name, &argument.operand);
    }
    if (const Operand* bases = find("_all_bases")) {
      for (const Operand& base : bases->items) copy(base);
    }
  }

  std::vector<Operand> call(const Operator& op, size_t result_count) {
    std::vector<NamedOperand> named;
    for (const SchemaArgument& argument : op.schema().arguments) {
      const Operand* given = find(argument.name);
      if (argument.is_written()) {
        named.push_back({argument.name, given != nullptr ? copy(*given) : views(argument)});
      } else if (given != nullptr) {
        named.push_back({argument.name, *given});
      }
    }
    check_intact(result_count >= copies_.size(), "results are missing");
    std::vector<Operand> results = builder_.call(op, named, result_count - copies_.size());
    if (op.schema().results.empty()) results.emplace_back();
    results.insert(results.end(), copies_.begin(), copies_.end());
    return results;
  }

 private:
  /// Null for None too.
  const Operand* find(std::string_view name) const {
    const auto found = arguments_.find(name);
    if (found == arguments_.end()) return nullptr;
    const Operand* operand = found->second;
    return operand->kind == Operand::Kind::Constant && operand->constant.isNone() ? nullptr
                                                                                  : operand;
  }

  Operand get(const std::string& name) const {
    const Operand* found = find(name);
    return found != nullptr ? *found : Operand();
  }

  Operand copy(const Operand& original) {
    if (original.kind != Operand::Kind::List) {
      return copies_.emplace_back(builder_.call(OpId::clone, {original}));
    }
    std::vector<Operand> items;
    items.reserve(original.items.size());
    for (const Operand& item : original.items) items.push_back(copy(item));
    return list_operand(std::move(items));
  }

  /// The second version describes each written tensor as a view of one of `_all_bases`.
  Operand view(const std::string& prefix) {
    const Operand* index = find(prefix + "_base_index");
    if (index == nullptr) return {};
    const auto position = static_cast<size_t>(index->constant.toInt());
    check_intact(position < copies_.size(), "a view has no base");
    const Operand& base = copies_[position];
    if (find(prefix + "_size") != nullptr) {
      return builder_.call(OpId::as_strided, {base, get(prefix + "_size"), get(prefix + "_stride"),
                                              get(prefix + "_storage_offset")});
    }
    if (find(prefix + "_slice_dim") != nullptr) {
      return builder_.call(OpId::slice_Tensor,
                           {base, get(prefix + "_slice_dim"), get(prefix + "_slice_start"),
                            get(prefix + "_slice_end")});
    }
    return base;
  }

  Operand views(const SchemaArgument& argument) {
    const std::string prefix = str("_", argument.name);
    const Operand* length = find(prefix + "_length");
    if (length == nullptr) return view(prefix);
    const auto count = static_cast<size_t>(length->constant.toInt());
    check_intact(count <= arguments_.size(), "a list of views is too long");
    std::vector<Operand> items;
    items.reserve(count);
    for (size_t i = 0; i < count; ++i) items.push_back(view(str(prefix, "_", i)));
    return list_operand(std::move(items));
  }

  Builder& builder_;
  std::unordered_map<std::string_view, const Operand*> arguments_;
  std::vector<Operand> copies_;
};

}  // namespace

std::vector<Operand> lower_functionalized(Builder& builder, const Call& call) {
  const auto* target = call.at(0).constant.get_if<std::string>();
  check_intact(target != nullptr, "the wrapped operator is missing");
  const std::string name = normalize_target(*target);
  const Operator* op = find_operator(name);
  if (op == nullptr) fail<NotImplementedError>("a call of ", describe_missing(name));
  return Unwrapper(builder, call).call(*op, call.result_count);
}

}  // namespace at::inline mini::runtime::detail
