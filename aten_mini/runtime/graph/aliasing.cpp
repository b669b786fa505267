#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/graph/aliasing.h>
#include <aten_mini/runtime/graph/probe.h>

namespace at::inline mini::runtime::detail {
namespace {

/// When a value shares the memory of its base in PyTorch. Each is rarer than the next.
enum class Sharing : uint8_t {
  Never,
  /// Not in the exported example, but perhaps at other sizes.
  BySizes,
  /// In the example, but perhaps not under other strides.
  ByStrides,
  Always,
};

bool is_one_of(const Node& node, std::initializer_list<OpId> ids) {
  return node.op != nullptr && std::ranges::find(ids, node.op->id()) != ids.end();
}

bool spells_out_strides(const Node& node) {
  using enum OpId;
  return node.kind == Node::Kind::Stride || node.kind == Node::Kind::StorageOffset ||
         is_one_of(node, {as_strided, as_strided_copy, as_strided_copy_out, as_strided_scatter,
                          as_strided_scatter_out, resize, resize_, resize_out, view_dtype,
                          view_copy_dtype, view_copy_dtype_out});
}

/// Lets a `view` copy where our strides allow no view.
void relax(Node& node) {
  const Operator* reshape =
      find_operator(node.op->id() == OpId::view ? OpId::reshape : OpId::reshape_as);
  if (reshape != nullptr) node.op = reshape;
}

/// A list of tensors has one entry for all its items.
const SchemaResult& schema_result(const Node& node, size_t index) {
  const ArrayRef<SchemaResult> results = node.op->schema().results;
  return results[std::min(index, results.size() - 1)];
}

bool is_expanded(const Recorded& recorded) {
  for (size_t d = 0; d < recorded.sizes.size(); ++d) {
    if (recorded.sizes[d] > 1 && recorded.strides[d] == 0) return true;
  }
  return false;
}

/// The sets of values that may share memory. Each is named by its root, which owns the memory.
struct AliasSets {
  bool is_written_after(ValueId id, size_t node) const { return write_ends[roots[id]] > node; }

  std::vector<ValueId> roots;
  /// For each root, one more than the index of the last node that writes to it, or 0.
  std::vector<size_t> write_ends;
};

class AliasAnalysis {
 public:
  /// Starts from what the operators declare: a result that may be a view is taken for one.
  explicit AliasAnalysis(Graph& graph) : graph_(graph), sharing_(graph.values.size()) {
    for (const Node& node : graph.nodes) {
      for (size_t i = 0; node.op != nullptr && i < node.results.size(); ++i) declare(node, i);
      if (node.kind == Node::Kind::Loop) declare_loop(node);
    }
  }

  /// With the values that share memory at least as often as `least`.
  AliasSets sets(Sharing least = Sharing::BySizes) const {
    AliasSets sets{std::vector<ValueId>(sharing_.size()), std::vector<size_t>(sharing_.size())};
    std::iota(sets.roots.begin(), sets.roots.end(), 0);
    std::unordered_map<const void*, ValueId> owners;
    for (const Weight& weight : graph_.weights) {
      if (weight.tensor.numel() == 0) continue;
      sets.roots[weight.value] =
          owners.emplace(weight.tensor.storage().identity(), weight.value).first->second;
    }
    // A write in a loop comes after all of that loop, as it is made again.
    size_t loop_end = 0;
    for (size_t n = 0; n < graph_.nodes.size(); ++n) {
      const Node& node = graph_.nodes[n];
      if (node.kind == Node::Kind::Loop) loop_end = std::max(loop_end, node.partner);
      for (const ValueId id : node.results) {
        if (sharing_[id] >= least) sets.roots[id] = sets.roots[graph_.values[id].base];
      }
      for (size_t i = 0; node.op != nullptr && i < node.arguments.size(); ++i) {
        if (!node.writes(i)) continue;
        for_each_value(node.arguments[i], [&](ValueId id) {
          sets.write_ends[sets.roots[id]] = std::max(n, loop_end) + 1;
        });
      }
    }
    return sets;
  }

  /// Asks the operators that decide in each call, wherever the answer matters.
  void refine() {
    const AliasSets declared = sets();
    std::vector<bool> matters(declared.write_ends.begin(), declared.write_ends.end());
    for (const Node& node : graph_.nodes) {
      if (!spells_out_strides(node)) continue;
      for_each_value(node.arguments[0], [&](ValueId id) { matters[declared.roots[id]] = true; });
    }
    if (std::find(matters.begin(), matters.end(), true) == matters.end()) return;
    for (const Node& node : graph_.nodes) {
      for (size_t i = 0; i < node.results.size(); ++i) {
        const ValueId id = node.results[i];
        if (sharing_[id] != Sharing::ByStrides) continue;
        // Of a list, only the first tensor was taken for the base.
        const bool has_choice = node.arguments[schema_result(node, i).aliased].items.size() > 1;
        if (matters[declared.roots[id]] || has_choice) ask(node, i);
      }
    }
  }

  /// See Note [Recorded strides].
  void settle_strides(const AliasSets& sets) {
    const auto conform = [&](ValueId id) {
      Value& owner = graph_.values[sets.roots[id]];
      // No tensor with elements of its own can be given the strides of an expanded one.
      owner.needs_recorded_strides = owner.recorded && !is_expanded(*owner.recorded);
    };
    for (size_t n = 0; n < graph_.nodes.size(); ++n) {
      Node& node = graph_.nodes[n];
      if (spells_out_strides(node)) {
        for_each_value(node.arguments[0], conform);
      } else if (is_one_of(node, {OpId::view, OpId::view_as})) {
        sets.is_written_after(node.results[0], n) ? conform(node.results[0]) : relax(node);
      }
      // What a loop carries into later rounds is laid out as it is in the first.
      for (size_t i = 0; node.kind == Node::Kind::Loop && i < node.arguments[0].items.size(); ++i) {
        Value& carried = graph_.values[node.results[i]];
        if (!carried.is_placed) continue;
        conform(node.results[i]);
        carried.needs_recorded_strides = carried.recorded && !is_expanded(*carried.recorded);
      }
      // A structured operator's results are new, whatever it does.
      if (node.op == nullptr || node.op->kind() == Operator::Kind::Structured) continue;
      bool has_written_argument = false;
      for (const Operand& argument : node.arguments) {
        for_each_value(argument,
                       [&](ValueId id) { has_written_argument |= sets.is_written_after(id, n); });
      }
      for (const ValueId id : node.results) {
        const bool is_written = sets.is_written_after(id, n);
        if (sharing_[id] == Sharing::Never) {
          node.must_copy |= is_written || has_written_argument;
        } else if (sharing_[id] != Sharing::Always && is_written) {
          conform(id);
        }
      }
    }
  }

 private:
  void link(ValueId id, ValueId base, Sharing sharing) {
    graph_.values[id].base = sharing == Sharing::Never ? id : base;
    sharing_[id] = sharing;
  }

  void declare(const Node& node, size_t index) {
    const SchemaResult& result = schema_result(node, index);
    const int position = std::max(result.argument, result.aliased);
    if (position < 0) return;
    const Operand& argument = node.arguments[position];
    const Operand& base = argument.items.empty() ? argument : argument.items[0];
    if (base.kind != Operand::Kind::Value || !graph_.values[base.value].is_tensor) return;
    const ValueId id = node.results[index];
    if (result.argument >= 0 || result.is_always_view) return link(id, base.value, Sharing::Always);
    const std::optional<Recorded>& from = graph_.values[base.value].recorded;
    const std::optional<Recorded>& to = graph_.values[id].recorded;
    const bool is_copy = argument.items.size() < 2 && from && to &&
                         (from->dtype != to->dtype || from->device != to->device);
    link(id, base.value, is_copy ? Sharing::Never : Sharing::ByStrides);
  }

  /// In its first round a loop sees the initial values themselves.
  void declare_loop(const Node& loop) {
    const ValueId* result = loop.results.data();
    for (const Operand& list : loop.arguments) {
      for (const Operand& item : list.items) {
        const ValueId id = *result++;
        if (graph_.values[id].is_tensor) link(id, item.value, Sharing::Always);
      }
    }
  }

  void ask(const Node& node, size_t index) {
    const ValueId id = node.results[index];
    const std::optional<Probed> example = probe(graph_, node);
    if (!example) return link(id, graph_.values[id].base, Sharing::BySizes);
    const bool is_dynamic = std::ranges::any_of(example->arguments, [&](const auto& argument) {
      return graph_.values[argument.first].recorded->is_dynamic;
    });
    if (const std::optional<ValueId> base = example->base_of(index)) {
      // Dynamic sizes that are equal only in the example could spare a reshape its work.
      const std::optional<Recorded>& to = graph_.values[id].recorded;
      const bool is_typical =
          !is_dynamic || (to && to->formulas == graph_.values[*base].recorded->formulas);
      const std::optional<Probed> scattered = probe(graph_, node, Geometry::Scattered);
      const bool is_sure = is_typical && scattered && scattered->base_of(index);
      return link(id, *base, is_sure ? Sharing::Always : Sharing::ByStrides);
    }
    if (!is_dynamic) return link(id, id, Sharing::Never);
    // What copies even a single element always copies.
    const std::optional<Probed> single = probe(graph_, node, Geometry::Single);
    const std::optional<ValueId> base = single ? single->base_of(index) : graph_.values[id].base;
    link(id, base.value_or(id), base ? Sharing::BySizes : Sharing::Never);
  }

  Graph& graph_;
  /// For each value.
  std::vector<Sharing> sharing_;
};

}  // namespace

void append_mutations(Builder& builder, ArrayRef<Mutation> mutations) {
  if (mutations.empty()) return;
  Graph& graph = builder.graph();
  const std::vector<ValueId> roots = AliasAnalysis(graph).sets().roots;
  std::vector<bool> is_target(graph.values.size());
  for (const Mutation& mutation : mutations) is_target[roots[mutation.target]] = true;
  const auto preserved = [&](ValueId id) {
    if (!is_target[roots[id]]) return id;
    return builder.call(OpId::clone, {value_operand(id)}).value;
  };

  builder.set_node_name("output");
  for (ValueId& output : graph.output_values) output = preserved(output);
  std::vector<ValueId> sources;
  for (const Mutation& mutation : mutations) sources.push_back(preserved(mutation.source));
  for (size_t i = 0; i < mutations.size(); ++i) {
    builder.call(OpId::copy_, {value_operand(mutations[i].target), value_operand(sources[i])});
    graph.nodes.back().is_write_back = true;
  }
}

void analyze_aliases(Graph& graph) {
  AliasAnalysis analysis(graph);
  analysis.refine();
  const AliasSets possible = analysis.sets();
  const AliasSets usual = analysis.sets(Sharing::ByStrides);
  std::vector<bool> is_spelled_out(graph.values.size());
  for (const Node& node : graph.nodes) {
    if (!spells_out_strides(node)) continue;
    for_each_value(node.arguments[0],
                   [&](ValueId id) { is_spelled_out[possible.roots[id]] = true; });
  }
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    Value& value = graph.values[id];
    value.root = possible.roots[id];
    value.is_written = possible.is_written_after(id, 0);
    value.is_placed = value.is_written || is_spelled_out[value.root];
  }
  for (Weight& weight : graph.weights) {
    weight.is_mutated = possible.is_written_after(weight.value, 0);
  }
  for (Input& input : graph.input_details) {
    input.is_mutated = usual.is_written_after(input.value, 0);
    input.may_be_mutated = possible.is_written_after(input.value, 0);
  }
  analysis.settle_strides(possible);
}

}  // namespace at::inline mini::runtime::detail
