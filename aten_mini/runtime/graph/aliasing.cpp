#include <algorithm>
#include <unordered_map>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/ops/view_strides.h>
#include <aten_mini/runtime/graph/aliasing.h>

namespace at::inline mini::runtime::detail {
namespace {

/// How the results of a node relate to its first argument.
enum class Sharing : uint8_t {
  Never,
  Always,
  /// In PyTorch they shared its memory, which they do only under some strides.
  ByStrides,
  /// In PyTorch they were a copy, but under other strides they would share its memory.
  CopiedByStrides,
};

bool is_one_of(const Node& node, std::initializer_list<std::string_view> names) {
  if (node.op == nullptr || std::string_view(node.op->schema().name_space) != "aten") return false;
  return std::find(names.begin(), names.end(), node.op->schema().name) != names.end();
}

const Operand* find_argument(const Node& node, std::string_view name) {
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    if (node.op->schema().arguments[i].name == name) return &node.arguments[i];
  }
  return nullptr;
}

bool is_true(const Node& node, std::string_view name) {
  const Operand* flag = find_argument(node, name);
  return flag != nullptr && flag->constant.isScalar() && flag->constant.toScalar().toBool();
}

bool is_dtype_view(const Node& node) {
  return is_one_of(node, {"view", "view_copy"}) && find_argument(node, "dtype") != nullptr;
}

bool spells_out_strides(const Node& node) {
  return node.kind == Node::Kind::Stride || node.kind == Node::Kind::StorageOffset ||
         is_one_of(node, {"as_strided", "as_strided_copy", "resize", "resize_"}) ||
         is_dtype_view(node);
}

bool had_view(const Recorded& from, const Recorded& to) {
  const TensorBase base = at::detail::allocate_strided(from.sizes, from.strides, kByte, kMeta);
  DimVector strides;
  // Sizes that depend on values are made up, and need not agree.
  return checked_numel(to.sizes) != base.numel() ||
         native::find_view_strides(base, to.sizes, strides);
}

Sharing sharing_of(const Graph& graph, const Node& node) {
  if (node.op == nullptr || node.results.empty() || node.arguments.empty() ||
      node.arguments[0].kind != Operand::Kind::Value) {
    return Sharing::Never;
  }
  const std::optional<Recorded>& from = graph.values[node.arguments[0].value].recorded;
  const std::optional<Recorded>& to = graph.values[node.results[0]].recorded;
  if (is_one_of(node, {"view", "view_as", "unflatten"})) return Sharing::ByStrides;
  if (is_one_of(node, {"reshape", "reshape_as", "flatten"})) {
    return !from || !to || had_view(*from, *to) ? Sharing::ByStrides : Sharing::CopiedByStrides;
  }
  if (is_one_of(node, {"contiguous", "to", "type_as"})) {
    if (is_true(node, "copy") || (from && to && from->dtype != to->dtype)) return Sharing::Never;
    const Operand* format = find_argument(node, "memory_format");
    if (format == nullptr || format->constant.isNone()) return Sharing::Always;
    return !from || !to || from->strides == to->strides ? Sharing::ByStrides
                                                        : Sharing::CopiedByStrides;
  }
  const std::string_view schema = node.op->schema().text;
  return schema.ends_with("(a)") || schema.ends_with("(a)[]") ? Sharing::Always : Sharing::Never;
}

void find_roots(Graph& graph) {
  std::unordered_map<const void*, ValueId> owners;
  for (const Weight& weight : graph.weights) {
    if (weight.tensor.numel() == 0) continue;
    graph.values[weight.value].root =
        owners.emplace(weight.tensor.storage().identity(), weight.value).first->second;
  }
  for (const Node& node : graph.nodes) {
    const Sharing sharing = sharing_of(graph, node);
    for (size_t i = 0; node.op != nullptr && i < node.results.size(); ++i) {
      const ArrayRef<SchemaResult> results = node.op->schema().results;
      const int shared = sharing == Sharing::Always || sharing == Sharing::ByStrides
                             ? 0
                             : results[std::min(i, results.size() - 1)].argument;
      if (shared < 0 || node.arguments[shared].kind != Operand::Kind::Value) continue;
      graph.values[node.results[i]].root = graph.values[node.arguments[shared].value].root;
    }
  }
}

/// For each root, one more than the index of the last node that writes to it, or 0.
std::vector<size_t> find_last_writes(const Graph& graph) {
  std::vector<size_t> ends(graph.values.size());
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    const Node& node = graph.nodes[n];
    for (size_t i = 0; node.op != nullptr && i < node.arguments.size(); ++i) {
      if (!node.op->schema().arguments[i].is_written()) continue;
      for_each_value(node.arguments[i], [&](ValueId id) { ends[graph.values[id].root] = n + 1; });
    }
  }
  return ends;
}

/// Lets a `view` copy where our strides allow no view.
void relax(Node& node) {
  if (!is_one_of(node, {"view", "view_as"}) || is_dtype_view(node)) return;
  const Operator* reshape =
      find_operator(is_one_of(node, {"view"}) ? "aten::reshape" : "aten::reshape_as");
  if (reshape != nullptr) node.op = reshape;
}

void settle_strides(Graph& graph, const std::vector<size_t>& write_ends) {
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    Node& node = graph.nodes[n];
    if (node.arguments.empty() || node.arguments[0].kind != Operand::Kind::Value) continue;
    const ValueId root = graph.values[node.arguments[0].value].root;
    const bool is_written_later = write_ends[root] > n;
    const Sharing sharing = sharing_of(graph, node);
    if (spells_out_strides(node) || (sharing == Sharing::ByStrides && is_written_later)) {
      graph.values[root].needs_recorded_strides = graph.values[root].recorded.has_value();
    } else if (sharing == Sharing::ByStrides) {
      relax(node);
    } else if (sharing == Sharing::CopiedByStrides) {
      node.must_copy = is_written_later || write_ends[node.results[0]] > n;
    }
  }
}

void find_last_uses(Graph& graph) {
  std::vector<bool> is_needed(graph.values.size());
  for (const ValueId id : graph.output_values) is_needed[id] = true;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const auto use = [&](ValueId id) {
      if (!is_needed[id]) node->last_uses.push_back(id);
      is_needed[id] = true;
    };
    for (const ValueId id : node->results) use(id);
    for (const Operand& argument : node->arguments) for_each_value(argument, use);
  }
}

}  // namespace

void append_mutations(Builder& builder, ArrayRef<Mutation> mutations) {
  if (mutations.empty()) return;
  Graph& graph = builder.graph();
  find_roots(graph);
  std::vector<bool> is_target(graph.values.size());
  for (const Mutation& mutation : mutations) is_target[graph.values[mutation.target].root] = true;
  const auto preserved = [&](ValueId id) {
    if (!is_target[graph.values[id].root]) return id;
    return builder.call("aten::clone", {value_operand(id)}).value;
  };

  builder.set_node_name("output");
  for (ValueId& output : graph.output_values) output = preserved(output);
  std::vector<ValueId> sources;
  for (const Mutation& mutation : mutations) sources.push_back(preserved(mutation.source));
  for (size_t i = 0; i < mutations.size(); ++i) {
    builder.call("aten::copy_", {value_operand(mutations[i].target), value_operand(sources[i])});
    graph.nodes.back().is_write_back = true;
  }
}

void analyze(Graph& graph) {
  find_roots(graph);
  const std::vector<size_t> write_ends = find_last_writes(graph);
  const auto is_written = [&](ValueId id) { return write_ends[graph.values[id].root] > 0; };
  for (Weight& weight : graph.weights) weight.is_mutated = is_written(weight.value);
  for (Input& input : graph.input_details) input.is_mutated = is_written(input.value);
  settle_strides(graph, write_ends);
  find_last_uses(graph);
}

}  // namespace at::inline mini::runtime::detail
