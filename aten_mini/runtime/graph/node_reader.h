#pragma once

#include <map>
#include <set>

#include <aten_mini/runtime/graph/builder.h>
#include <aten_mini/runtime/graph/sizes.h>

namespace at::inline mini::runtime::detail {

/// What the readers of one file's graph and subgraphs have in common.
struct ReadSoFar {
  Builder builder;
  SizeReader sizes;
  /// What the file needs and we lack. Reading goes on, so that all of it can be listed.
  std::set<std::string> unsupported;
  /// Whether a call of an unknown operator becomes one of `_missing` instead.
  bool is_lenient = false;
  size_t node_count = 0;
  /// The values that stand for tensor subclasses, and the tensors inside those, with their names.
  std::map<ValueId, std::string> subclasses = {};
  std::map<std::string, ValueId> inner_tensors = {};
};

/// Reads the nodes of one graph or subgraph, and knows what its names stand for.
class NodeReader {
 public:
  NodeReader(ReadSoFar& reading, const Json& graph);

  /// Each name is defined once, before it is used.
  void define(std::string_view name, const Operand& operand);
  const Operand& look_up(std::string_view name) const;
  /// The `TensorMeta` of a tensor's name.
  const Json& meta_of(std::string_view name) const;

  /// The `SymInt` of an integer's name; null if the file has none.
  const Json* find_integer(std::string_view name) const;

  /// An `Argument`.
  Operand read_operand(const Json& argument) const;

  void read_nodes();
  /// Reads the nodes of a subgraph on these inputs, and returns its outputs with lists flattened.
  std::vector<Operand> read_subgraph(const Json& subgraph, ArrayRef<Operand> inputs) const;

 private:
  Operand read_choice(const Json& choice) const;
  void record(std::string_view name, Value& value);
  void read_node(const Json& node);
  void read_metadata_assertion(const Json& node);
  Operand read_inner_tensor(const Json& node);
  std::vector<Operand> read_missing_call(const Json& node, const std::string& target,
                                         size_t result_count);
  bool computes_in_reals(const Json& node, const Call& call) const;
  std::vector<Operand> read_call(const Json& node, const std::string& target, size_t result_count);

  ReadSoFar& reading_;
  const Json& graph_;
  JsonIndex metas_;
  JsonIndex integers_;
  JsonIndex reals_;
  std::unordered_map<std::string_view, Operand> names_;
};

}  // namespace at::inline mini::runtime::detail
