#include <algorithm>

#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/graph/shape_dependence.h>

namespace at::inline mini::runtime::detail {

ShapeDependence find_shape_dependence(const Graph& graph, size_t begin) {
  std::vector<bool> varies(graph.values.size());
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    const Input& input = graph.input_details[i];
    varies[input.value] =
        graph.inputs[i].kind == Port::Kind::Number ||
        std::any_of(input.sizes.begin(), input.sizes.end(),
                    [](const Expression& size) { return !size.symbols().empty(); });
  }
  std::vector<ShapeDependence::OfNode> nodes;
  nodes.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    ShapeDependence::OfNode& dependence = nodes.emplace_back();
    const auto is_view = [&](ValueId id) { return graph.values[id].root != id; };
    const bool gives_view = node.results.size() == 1 && is_view(node.results[0]);
    // A view owes nothing to a tensor that only lends it a dtype or a shape, as in `w.type_as(x)`.
    bool view_varies = false;
    for (const Operand& argument : node.arguments) {
      for_each_value(argument, [&](ValueId id) {
        if (!varies[id]) return;
        const Value& value = graph.values[id];
        dependence.varies = true;
        dependence.reads_varying_view |= !varies[value.root];
        dependence.reads_varying_number |= !value.is_tensor;
        view_varies |=
            !value.is_tensor || (gives_view && value.root == graph.values[node.results[0]].root);
      });
    }
    for (const ValueId id : node.results) {
      varies[id] = (gives_view ? view_varies : dependence.varies) ||
                   (nodes.size() <= begin && graph.values[id].depends_on_values);
    }
  }
  return {std::move(nodes), std::move(varies)};
}

}  // namespace at::inline mini::runtime::detail
