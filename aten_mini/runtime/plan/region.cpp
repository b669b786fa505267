#include <algorithm>

#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/plan/region.h>
#include <aten_mini/runtime/plan/signature.h>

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

}  // namespace

bool Region::matches(const Graph& graph, const Interpreter& values) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Crossing& input = inputs[i];
    const IValue& given = values[input.id];
    if (!given.isTensor() || !input.value.isTensor()) {
      if (!given.isScalar() || !input.value.isScalar()) return false;
      if (!are_identical(given.toScalar(), input.value.toScalar())) return false;
      continue;
    }
    const Tensor& tensor = given.toTensor();
    const Tensor& known = input.value.toTensor();
    if (tensor.dtype() != known.dtype() || tensor.sizes() != known.sizes() ||
        tensor.strides() != known.strides()) {
      return false;
    }
    if (!graph.values[input.id].is_placed) continue;
    if (tensor.storage_offset() != known.storage_offset() ||
        tensor.storage().nbytes() != known.storage().nbytes() ||
        values.shift_of(input.id) != input.shift) {
      return false;
    }
    size_t first = 0;
    while (!lie_together(graph, values, inputs[first].id, input.id)) ++first;
    if (first != input.index) return false;
  }
  return true;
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

bool lie_together(const Graph& graph, const Interpreter& values, ValueId a, ValueId b) {
  return graph.values[a].root == graph.values[b].root &&
         values[a].toTensor().is_alias_of(values[b].toTensor());
}

}  // namespace at::inline mini::runtime::detail
