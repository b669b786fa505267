#include <algorithm>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/higher_order.h>

namespace at::inline mini::runtime::detail {
namespace {

using Operands = std::vector<Operand>;

Operands joined(std::initializer_list<ArrayRef<Operand>> parts) {
  Operands all;
  for (const ArrayRef<Operand> part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

class HigherOrderCall {
 public:
  HigherOrderCall(const NodeReader& reader, Builder& builder, const Json& node,
                  const std::string& name)
      : reader_(reader), builder_(builder), name_(name) {
    for (const Json& input : node["inputs"]) {
      if (!input["name"].text().empty()) continue;  // a keyword only says what a subgraph writes to
      if (const Json* found = input["arg"].find("as_graph")) {
        graphs_.push_back(&(*found)["graph"]);
      } else {
        (graphs_.empty() ? leading_ : trailing_).push_back(&input["arg"]);
      }
    }
  }

  /// What comes before the subgraph are settings. Those of autocast show in the declared dtypes;
  /// see Note [Declared results].
  Operands wrapper() {
    check_intact(graphs_.size() == 1, "a wrapper has no graph");
    Operands inputs;
    for (const Json* argument : trailing_)
      append_flattened(inputs, reader_.read_operand(*argument));
    return reader_.read_subgraph(*graphs_[0], inputs);
  }

  Operands cond() {
    expect(1, 2, 1);
    const Operands inputs = list(0);
    mark(Node::Kind::If, {reader_.read_operand(*leading_[0])});
    const Operands first = reader_.read_subgraph(*graphs_[0], inputs);
    mark(Node::Kind::Else, {list_operand(first)});
    const Operands second = reader_.read_subgraph(*graphs_[1], inputs);
    check_alike(first, second);
    return mark(Node::Kind::EndIf, {list_operand(second)}, second);
  }

  Operands while_loop() {
    expect(0, 2, 2);
    return loop(graphs_[0], *graphs_[1], list(0), {}, list(1));
  }

  Operands map() {
    expect(0, 1, 2);
    return loop(nullptr, *graphs_[0], {}, list(0), list(1));
  }

  Operands scan() {
    expect(0, 1, 3);
    return loop(nullptr, *graphs_[0], list(0), list(1), list(2));
  }

 private:
  void expect(size_t leading, size_t graphs, size_t trailing) const {
    check<NotImplementedError>(
        leading_.size() == leading && graphs_.size() == graphs && trailing_.size() == trailing,
        "other arguments than those of PyTorch 2.8 to 2.14");
  }

  Operands list(size_t position) const {
    Operands items;
    append_flattened(items, reader_.read_operand(*trailing_[position]));
    return items;
  }

  bool is_tensor(const Operand& operand) const {
    return operand.kind == Operand::Kind::Value && builder_.graph().values[operand.value].is_tensor;
  }

  void check_alike(ArrayRef<Operand> a, ArrayRef<Operand> b) const {
    // After a node that we lack, kinds are only guessed.
    check<NotImplementedError>(
        std::ranges::equal(
            a, b, [&](const Operand& x, const Operand& y) { return is_tensor(x) == is_tensor(y); }),
        "subgraphs whose results differ in number or kind");
  }

  void check_tensors(ArrayRef<Operand> operands) const {
    check<NotImplementedError>(
        std::ranges::all_of(operands, [&](const Operand& item) { return is_tensor(item); }),
        "a sequence that is no tensor");
  }

  Operands mark(Node::Kind kind, Operands arguments, ArrayRef<Operand> models = {}) {
    builder_.set_node_name(name_);
    return builder_.mark(kind, std::move(arguments), models);
  }

  Operands loop(const Json* test, const Json& body, const Operands& initial,
                const Operands& sequences, const Operands& others) {
    check_intact((test == nullptr) != sequences.empty(), "a loop has nothing to go over");
    check_tensors(sequences);
    const Operands variables =
        mark(Node::Kind::Loop, {list_operand(initial), list_operand(sequences)},
             joined({initial, sequences}));
    const Operands inputs = joined({variables, others});
    if (test != nullptr) {
      Operands condition = reader_.read_subgraph(*test, inputs);
      check_intact(condition.size() == 1, "a loop has ", condition.size(), " conditions");
      mark(Node::Kind::While, std::move(condition));
    }
    const Operands results = reader_.read_subgraph(body, inputs);
    check_intact(
        test == nullptr ? results.size() >= initial.size() : results.size() == initial.size(),
        "a loop carries ", initial.size(), " values, and its body gives ", results.size());
    const ArrayRef<Operand> next = ArrayRef<Operand>(results).slice(0, initial.size());
    const ArrayRef<Operand> rows = ArrayRef<Operand>(results).slice(initial.size());
    check_alike(initial, next);
    check_tensors(rows);
    mark(Node::Kind::Repeat, {list_operand(next.vec()), list_operand(rows.vec())});
    const Operands carried(variables.begin(), variables.begin() + std::ssize(initial));
    return mark(Node::Kind::EndLoop, {list_operand(carried), list_operand(sequences)}, results);
  }

  const NodeReader& reader_;
  Builder& builder_;
  const std::string& name_;
  /// The positional arguments before the subgraphs, those, and the ones after them.
  std::vector<const Json*> leading_;
  std::vector<const Json*> graphs_;
  std::vector<const Json*> trailing_;
};

using HigherOrderRule = Operands (HigherOrderCall::*)();

HigherOrderRule find_higher_order_rule(std::string_view target) {
  constexpr std::pair<std::string_view, HigherOrderRule> kRules[] = {
      {"higher_order::wrap_with_set_grad_enabled", &HigherOrderCall::wrapper},
      {"higher_order::wrap_with_autocast", &HigherOrderCall::wrapper},
      {"higher_order::cond", &HigherOrderCall::cond},
      {"higher_order::while_loop", &HigherOrderCall::while_loop},
      {"higher_order::map_impl", &HigherOrderCall::map},
      {"higher_order::scan", &HigherOrderCall::scan},
  };
  for (const auto& [name, rule] : kRules) {
    if (name == target) return rule;
  }
  return nullptr;
}

}  // namespace

bool takes_subgraphs(std::string_view target) { return find_higher_order_rule(target) != nullptr; }

Operands read_higher_order(const NodeReader& reader, Builder& builder, const Json& node,
                           std::string_view target, const std::string& name) {
  return (HigherOrderCall(reader, builder, node, name).*find_higher_order_rule(target))();
}

}  // namespace at::inline mini::runtime::detail
