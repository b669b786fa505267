#pragma once

#include <aten_mini/OperatorIds.h>
#include <aten_mini/runtime/graph/operands.h>

namespace at::inline mini::runtime::detail {

struct NamedOperand {
  std::string name;
  Operand operand;
};

/// A node as the file has it.
struct Call {
  /// Such as "aten::add.Tensor", or a Python function's name such as "_operator.add".
  std::string target;
  std::vector<NamedOperand> arguments;
  /// A list of tensors counts as its items.
  size_t result_count = 0;

  /// Null if the argument was left out.
  const Operand* find(std::string_view name) const;
  const Operand& operator[](std::string_view name) const;
  Operand or_none(std::string_view name) const;
  const Operand& at(size_t position) const;
};

constexpr std::string_view kLeftOutRemark = " (left out of this build)";

/// The name of an operator that is not there, for a message.
std::string describe_missing(std::string_view name);

/// Appends values and nodes to a Graph.
class Builder {
 public:
  explicit Builder(Graph& graph) : graph_(graph) {}

  Graph& graph() const { return graph_; }

  /// Names the nodes that follow.
  void set_node_name(std::string name) { node_name_ = std::move(name); }

  ValueId add_value(bool is_tensor);

  /// Calls `op`, with defaults for the arguments left out. `list_length` is for a `Tensor[]`
  /// result. A call in training mode is a NotImplementedError.
  std::vector<Operand> call(const Operator& op, ArrayRef<NamedOperand> arguments,
                            size_t list_length = 0);
  /// The first result of one of our operators, for its leading arguments.
  Operand call(OpId id, std::vector<Operand> arguments);

  /// A node that gives a number.
  Operand query(Node::Kind kind, std::vector<Operand> arguments);
  Operand compute(Function function, std::vector<Operand> arguments);
  void require(Operand condition, std::string_view message);
  /// A marker of Note [Blocks], with a result of the kind of each of `models`.
  std::vector<Operand> mark(Node::Kind kind, std::vector<Operand> arguments,
                            ArrayRef<Operand> models = {});

 private:
  Node& add_node(Node::Kind kind, std::vector<Operand> arguments);

  Graph& graph_;
  std::string node_name_;
};

}  // namespace at::inline mini::runtime::detail
