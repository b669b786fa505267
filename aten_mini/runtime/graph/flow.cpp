#include <algorithm>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/runtime/graph/flow.h>
#include <aten_mini/runtime/graph/operands.h>

namespace at::inline mini::runtime::detail {
namespace {

void find_origins(Graph& graph) {
  const auto note = [&](ValueId id, Value::Origin origin, size_t source) {
    graph.values[id].origin = origin;
    graph.values[id].source = source;
  };
  for (size_t i = 0; i < graph.weights.size(); ++i) {
    note(graph.weights[i].value, Value::Origin::Weight, i);
    graph.values[graph.weights[i].value].is_fixed = !graph.weights[i].is_mutated;
  }
  for (size_t i = 0; i < graph.input_details.size(); ++i) {
    note(graph.input_details[i].value, Value::Origin::Input, i);
  }
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    for (const ValueId id : graph.nodes[n].results) note(id, Value::Origin::Node, n);
  }
}

/// A value from outside a block, or one that a loop carries, lives to the end of that block.
void find_last_uses(Graph& graph) {
  struct Block {
    size_t first;
    size_t last;
  };
  std::vector<Block> blocks;  // around the node, the outermost first
  std::vector<bool> is_needed(graph.values.size());
  for (const ValueId id : graph.output_values) is_needed[id] = true;
  std::vector<size_t> starts(graph.nodes.size());
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    const Node& node = graph.nodes[n];
    if (node.kind == Node::Kind::If) starts[graph.nodes[node.partner].partner] = n;
    if (node.kind == Node::Kind::Loop) starts[node.partner] = n;
  }
  for (size_t n = graph.nodes.size(); n-- > 0;) {
    Node& node = graph.nodes[n];
    if (!blocks.empty() && blocks.back().first == n) blocks.pop_back();
    const auto use = [&](ValueId id) {
      if (is_needed[id]) return;
      is_needed[id] = true;
      const Value& value = graph.values[id];
      const auto outer = std::ranges::find_if(blocks, [&](const Block& block) {
        return value.origin != Value::Origin::Node || value.source <= block.first;
      });
      graph.nodes[outer != blocks.end() ? outer->last : n].last_uses.push_back(id);
    };
    for (const ValueId id : node.results) {
      graph.values[id].is_used = is_needed[id];
      use(id);
    }
    for_each_value(node, use);
    if (node.kind == Node::Kind::EndIf || node.kind == Node::Kind::EndLoop) {
      blocks.push_back({starts[n], n});
    }
  }
}

/// Whether a call gives the same whenever it is made. Most composites could draw numbers.
bool is_repeatable(const Node& node) {
  constexpr OpId kDequantizing[] = {
      OpId::_to_copy, OpId::quantized_decomposed_dequantize_per_channel,
      OpId::quantized_decomposed_dequantize_per_tensor,
      OpId::quantized_decomposed_dequantize_per_tensor_tensor, OpId::torchao_dequantize_affine};
  const OperatorTraits& traits = node.op->traits();
  return std::ranges::count(kDequantizing, node.op->id()) > 0 ||
         node.op->schema().results[0].aliased >= 0 ||
         (node.op->kind() == Operator::Kind::Structured && !traits.is_random &&
          traits.can_fail != CanFail::OnValues);
}

void find_fixed(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (node.op == nullptr || node.results.empty() || !is_repeatable(node)) continue;
    size_t fixed = 0;
    size_t others = 0;
    for_each_value(node, [&](ValueId id) { ++(graph.values[id].is_fixed ? fixed : others); });
    node.is_fixed = fixed > 0 && others == 0 && std::ranges::all_of(node.results, [&](ValueId id) {
                      return graph.values[id].is_tensor && !graph.values[id].is_written;
                    });
    for (const ValueId id : node.results) graph.values[id].is_fixed = node.is_fixed;
  }
}

void find_readers(Graph& graph) {
  const auto note = [&](ValueId id, size_t node) {
    const Value& root = graph.values[graph.values[id].root];
    if (root.origin != Value::Origin::Weight) return;
    Weight& weight = graph.weights[root.source];
    weight.first_reader = std::min(weight.first_reader, node);
    weight.readers_end = node + 1;
  };
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    const Node& node = graph.nodes[n];
    if (node.is_fixed && graph.values[node.results[0]].root != node.results[0]) continue;
    for_each_value(node, [&](ValueId id) { note(id, n); });
  }
  for (const ValueId id : graph.output_values) note(id, graph.nodes.size());
  for (Weight& weight : graph.weights) {  // tied ones are read together
    const Weight& owner = graph.weights[graph.values[graph.values[weight.value].root].source];
    weight.first_reader = owner.first_reader;
    weight.readers_end = owner.readers_end;
  }
}

/// For each of the graph's formulas, whether it has a symbol that no input gives.
std::vector<bool> find_open_formulas(const Graph& graph) {
  std::vector<bool> is_given(graph.symbols.size());
  for (const Input& input : graph.input_details) {
    for (const Expression& size : input.sizes) {
      for (const size_t symbol : size.symbols()) is_given[symbol] = true;
    }
  }
  std::vector<bool> is_open;
  is_open.reserve(graph.formulas.size());
  for (const Expression& formula : graph.formulas) {
    is_open.push_back(
        std::ranges::any_of(formula.symbols(), [&](size_t symbol) { return !is_given[symbol]; }));
  }
  return is_open;
}

void find_dependence_on_values(Graph& graph) {
  const std::vector<bool> is_open = find_open_formulas(graph);
  for (Node& node : graph.nodes) {
    for_each_value(
        node, [&](ValueId id) { node.depends_on_values |= graph.values[id].depends_on_values; });
    for (const ValueId id : node.results) {
      Value& value = graph.values[id];
      if (value.is_tensor && value.recorded) {
        value.depends_on_values = std::ranges::any_of(
            value.recorded->formulas, [&](auto formula) { return formula && is_open[*formula]; });
      } else {
        value.depends_on_values = node.depends_on_values ||
                                  (!value.is_tensor && (node.op != nullptr || node.is_marker()));
      }
    }
  }
}

}  // namespace

void pair_markers(Graph& graph) {
  using enum Node::Kind;
  std::vector<size_t> open;
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    Node& node = graph.nodes[n];
    if (node.kind == EndLoop && graph.nodes[open.back()].kind == While) {
      graph.nodes[open.back()].partner = n;
      open.pop_back();
    }
    if (node.kind == Else || node.kind == EndIf || node.kind == EndLoop) {
      graph.nodes[open.back()].partner = n;
      if (node.kind == EndLoop) node.partner = graph.nodes[n - 1].partner = open.back();
      open.pop_back();
    }
    if (node.kind == If || node.kind == Else || node.kind == Loop || node.kind == While) {
      open.push_back(n);
    }
  }
}

void analyze_flow(Graph& graph) {
  find_origins(graph);
  find_last_uses(graph);
  find_fixed(graph);
  find_readers(graph);
  find_dependence_on_values(graph);
}

}  // namespace at::inline mini::runtime::detail
