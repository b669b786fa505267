#include <algorithm>

#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/plan/region.h>

namespace at::inline mini::runtime::detail {
namespace {

bool is_layer(const Graph& graph, const Node& node) {
  using enum OpId;
  constexpr OpId kProducts[] = {linear,
                                addmm,
                                mm,
                                matmul,
                                einsum,
                                conv1d,
                                conv1d_padding,
                                conv2d,
                                conv2d_padding,
                                convolution,
                                lstm_input,
                                gru_input,
                                _grouped_mm,
                                transformers_grouped_mm_fallback};
  if (std::ranges::count(kProducts, node.op->id()) == 0) return false;
  bool has_weight = false;
  for_each_value(node, [&](ValueId id) { has_weight |= graph.values[id].is_fixed; });
  return has_weight;
}

/// Whether two placed values must lie in one buffer.
bool lie_together(const Graph& graph, const Interpreter& values, ValueId a, ValueId b) {
  return graph.values[a].root == graph.values[b].root &&
         values[a].toTensor().is_alias_of(values[b].toTensor());
}

}  // namespace

void Region::describe(const Graph& graph, const Interpreter& values, Signature& signature) const {
  signature.clear();
  for (size_t i = 0; i < inputs.size(); ++i) describe(graph, values, i, signature);
}

size_t Region::describe(const Graph& graph, const Interpreter& values, size_t index,
                        Signature& signature) const {
  const ValueId id = inputs[index];
  check(!values[id].isNone(), "a node reads a value that is None");
  if (!values[id].isTensor()) {
    signature.add_number(values[id].toScalar());
    return index;
  }
  const bool is_placed = graph.values[id].is_placed;
  size_t first = is_placed ? 0 : index;
  while (first < index && !lie_together(graph, values, inputs[first], id)) ++first;
  signature.add_tensor(values[id].toTensor(), first, is_placed,
                       is_placed ? values.shift_of(id) : 0);
  return first;
}

bool may_start_region(const Graph& graph, const Node& node) {
  return node.op != nullptr && !node.is_fixed && (!node.depends_on_values || is_layer(graph, node));
}

size_t furthest_end(const Graph& graph, size_t begin) {
  const bool varies = graph.nodes[begin].depends_on_values;
  size_t end = begin;
  for (; end < graph.nodes.size() && !graph.nodes[end].is_marker(); ++end) {
    const Node& node = graph.nodes[end];
    // What follows at steady sizes is not planned again for each size here.
    if (varies && node.op != nullptr && !node.is_fixed && !node.depends_on_values) break;
    bool reads_earlier = false;
    for_each_value(node, [&](ValueId id) {
      reads_earlier |= graph.values[id].depends_on_values && graph.values[id].source < begin;
    });
    if (!varies && reads_earlier) break;
  }
  return end;
}

}  // namespace at::inline mini::runtime::detail
