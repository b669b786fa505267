#include <algorithm>
#include <unordered_map>
#include <utility>

#include <aten_mini/core/error.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/graph/declared.h>
#include <aten_mini/runtime/graph/probe.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Which tensors a node takes in its result's dtype.
enum class Converted : uint8_t { Floats, Numbers, All };

bool is_converted(ScalarType dtype, Converted converted) {
  return isFloatingType(dtype) || converted == Converted::All ||
         (converted == Converted::Numbers && dtype != kBool);
}

/// Gives a factory the declared dtype, and says whether the node is one.
bool pin_factory_dtype(Node& node, ScalarType dtype) {
  const ArrayRef<SchemaArgument> arguments = node.op->schema().arguments;
  for (size_t i = 0; i + 2 < arguments.size(); ++i) {
    if (arguments[i].type == SchemaType::ScalarType &&
        arguments[i + 2].type == SchemaType::Device) {
      node.arguments[i] = constant_operand(dtype);
      return true;
    }
  }
  return false;
}

/// The overload that takes a tensor wherever `op` takes a Scalar.
const Operator* find_tensor_overload(const Operator& op) {
  const Schema& schema = op.schema();
  const auto corresponds = [](const SchemaArgument& ours, const SchemaArgument& theirs) {
    return theirs.type == (ours.type == SchemaType::Scalar ? SchemaType::Tensor : ours.type);
  };
  for (const Operator* other : find_overloads(str(schema.name_space, "::", schema.name))) {
    if (std::ranges::equal(schema.arguments, other->schema().arguments, corresponds)) return other;
  }
  return nullptr;
}

/// Whether the next call would find a weight with another geometry. A state holds only elements.
bool reshapes_a_weight(const Graph& graph) {
  // From each weight's latest name to its first.
  std::unordered_map<ValueId, ValueId> names;
  for (const Weight& weight : graph.weights) names.emplace(weight.value, weight.value);
  for (const Node& node : graph.nodes) {
    const bool renames = node.op != nullptr && !node.results.empty() &&
                         (node.is_in_place_view || node.op->schema().results[0].argument == 0);
    if (!renames || node.arguments[0].kind != Operand::Kind::Value) continue;
    auto entry = names.extract(node.arguments[0].value);
    if (entry) names.emplace(node.results[0], entry.mapped());
  }
  return std::ranges::any_of(names, [&](const auto& entry) {
    const std::optional<Recorded>& last = graph.values[entry.first].recorded;
    const std::optional<Recorded>& first = graph.values[entry.second].recorded;
    if (!last || !first) return false;
    bool differs = last->sizes != first->sizes;
    for (size_t d = 0; !differs && d < last->sizes.size(); ++d) {
      differs = last->sizes[d] > 1 && last->strides[d] != first->strides[d];
    }
    return differs;
  });
}

class Fitter {
 public:
  Fitter(Builder& builder, ArrayRef<Mutation> mutations)
      : builder_(builder), graph_(builder.graph()) {
    for (const Mutation& mutation : mutations) {
      last_targets_[mutation.source] = mutation.target;
      if (changes(mutation.source, mutation.target)) {
        changing_targets_[mutation.source].push_back(mutation.target);
      }
    }
  }

  /// Appends what `node` needs before it. Returns false if it still gives another dtype.
  bool fit(Node& node) {
    if (node.op == nullptr || node.results.empty() || !declared(node.results[0]) ||
        node.op->schema().results[0].argument >= 0) {
      return true;
    }
    builder_.set_node_name(node.name);
    const ScalarType dtype = declared(node.results[0])->dtype;
    const bool is_factory = pin_factory_dtype(node, dtype);
    std::vector<ValueId> sources;
    size_t alike = 0;
    size_t unlike = 0;
    for (const Operand& argument : node.arguments) {
      for_each_value(argument, [&](ValueId id) {
        if (changing_targets_.contains(id)) sources.push_back(id);
        if (declared(id) && isFloatingType(declared(id)->dtype)) {
          ++(declared(id)->dtype == toRealValueType(dtype) ? alike : unlike);
        }
      });
    }
    const bool may_lack_conversion =
        (isFloatingType(dtype) || (isComplexType(dtype) && unlike > 0)) &&
        (alike == 0 || unlike > 0) && !is_factory && !node.op->schema().results[0].is_always_view;
    if (sources.empty() && !may_lack_conversion) return true;

    const std::optional<Probed> probed = probe(graph_, node);
    const bool has_dtype = probed && probed->results[0].dtype() == dtype;
    if (has_dtype && (sources.empty() || gives_declared(node, *probed))) return true;
    if (!sources.empty() && read_buffers(node, sources)) return true;
    // An operator may refuse floats of several dtypes. Any other refusal is left to the run.
    if (has_dtype || (!probed && unlike == 0)) return true;
    return (may_lack_conversion && convert(node, toRealValueType(dtype))) || !probed;
  }

  /// As in PyTorch, an output that is the new value of a buffer is that buffer.
  void fit_output(size_t index) {
    ValueId& id = graph_.output_values[index];
    const auto found = last_targets_.find(id);
    if (found == last_targets_.end() || !changes(id, found->second)) return;
    builder_.set_node_name("output");
    id = copied_into(found->second, id).value;
    Port& port = graph_.outputs[index];
    port.dtype = declared(id)->dtype;
    port.sizes.clear();
    for (const int64_t size : declared(id)->sizes) port.sizes.push_back({str(size), size, size});
  }

 private:
  /// Null for a dtype that we lack too. It lasts until a value is added.
  const Recorded* declared(ValueId id) const {
    const std::optional<Recorded>& recorded = graph_.values[id].recorded;
    return recorded && recorded->dtype != ScalarType::Undefined ? &*recorded : nullptr;
  }

  bool changes(ValueId source, ValueId target) const {
    const Recorded* from = declared(source);
    const Recorded* to = declared(target);
    return from != nullptr && to != nullptr && !to->is_dynamic &&
           (from->dtype != to->dtype || from->sizes != to->sizes);
  }

  bool gives_declared(const Node& node, const Probed& probed) const {
    const Recorded& wanted = *declared(node.results[0]);
    return probed.results[0].dtype() == wanted.dtype && probed.results[0].sizes() == wanted.sizes;
  }

  Operand declare(Operand result, Recorded recorded) {
    graph_.values[result.value].recorded = std::move(recorded);
    return result;
  }

  Operand copied_into(ValueId target, ValueId source) {
    const Recorded recorded = *declared(target);
    return declare(builder_.call(OpId::copy, {value_operand(target), value_operand(source)}),
                   recorded);
  }

  /// Replaces each operand of `node`, and takes the outcome if that gives what is declared.
  bool attempt(Node& node, const Operator& op,
               at::detail::FunctionRef<Operand(const Operand&, const SchemaArgument&)> replace) {
    const size_t node_count = graph_.nodes.size();
    const size_t value_count = graph_.values.size();
    Node changed = node;
    changed.op = &op;
    for (size_t i = 0; i < changed.arguments.size(); ++i) {
      Operand& operand = changed.arguments[i];
      const SchemaArgument& argument = op.schema().arguments[i];
      if (argument.is_written()) continue;
      for (Operand& item : operand.items) item = replace(item, argument);
      if (operand.kind != Operand::Kind::List) operand = replace(operand, argument);
    }
    const std::optional<Probed> probed = probe(graph_, changed);
    if (probed && gives_declared(changed, *probed)) {
      node = std::move(changed);
      return true;
    }
    graph_.nodes.resize(node_count);
    graph_.values.resize(value_count);
    return false;
  }

  /// Tries the buffers in the place of what was copied into them: one of `sources`, or all.
  bool read_buffers(Node& node, ArrayRef<ValueId> sources) {
    const auto with = [&](ArrayRef<ValueId> chosen, bool takes_last) {
      return attempt(node, *node.op, [&](const Operand& operand, const SchemaArgument&) {
        if (operand.kind != Operand::Kind::Value ||
            std::ranges::count(chosen, operand.value) == 0) {
          return operand;
        }
        const std::vector<ValueId>& targets = changing_targets_.at(operand.value);
        return copied_into(takes_last ? targets.back() : targets.front(), operand.value);
      });
    };
    return with(sources, true) || with(sources, false) || with(sources.slice(0, 1), true) ||
           with(sources.slice(sources.size() - 1), true);
  }

  bool convert(Node& node, ScalarType dtype) {
    for (const Converted converted : {Converted::Floats, Converted::Numbers, Converted::All}) {
      const auto cast = [&](const Operand& operand, const SchemaArgument&) {
        const Recorded* from =
            operand.kind == Operand::Kind::Value ? declared(operand.value) : nullptr;
        if (from == nullptr || from->dtype == dtype || !is_converted(from->dtype, converted)) {
          return operand;
        }
        Recorded recorded = *from;
        recorded.dtype = dtype;
        return declare(builder_.call(OpId::_to_copy, {operand, constant_operand(dtype)}),
                       std::move(recorded));
      };
      if (attempt(node, *node.op, cast)) return true;
    }
    // Nothing but numbers decides the dtype, as in `where(mask, 0.1, 0.2)`.
    const auto as_tensor = [&](const Operand& operand, const SchemaArgument& argument) {
      const bool is_number = operand.kind == Operand::Kind::Value
                                 ? !graph_.values[operand.value].is_tensor
                                 : operand.constant.isScalar();
      if (!is_number || argument.type != SchemaType::Tensor) return operand;
      Recorded recorded;
      recorded.dtype = dtype;
      return declare(builder_.call(OpId::scalar_tensor, {operand, constant_operand(dtype)}),
                     std::move(recorded));
    };
    const Operator* overload = find_tensor_overload(*node.op);
    return overload != nullptr && attempt(node, *overload, as_tensor);
  }

  Builder& builder_;
  Graph& graph_;
  /// By the source of a mutation: the last target, and those that broadcast or convert it.
  std::unordered_map<ValueId, ValueId> last_targets_;
  std::unordered_map<ValueId, std::vector<ValueId>> changing_targets_;
};

}  // namespace

std::vector<std::string> honour_declarations(Builder& builder, ArrayRef<Mutation> mutations) {
  Graph& graph = builder.graph();
  Fitter fitter(builder, mutations);
  std::vector<std::string> failures;
  if (reshapes_a_weight(graph)) {
    failures.emplace_back("a weight that keeps another shape or other strides, as after t_()");
  }
  std::vector<Node> nodes = std::exchange(graph.nodes, {});
  graph.nodes.reserve(nodes.size());
  for (Node& node : nodes) {
    try {
      if (!fitter.fit(node)) {
        failures.push_back(str(qualified_name(*node.op), " with a result of dtype ",
                               graph.values[node.results[0]].recorded->dtype,
                               " for its arguments"));
      }
    } catch (const NotImplementedError& error) {
      failures.push_back(str(qualified_name(*node.op), " with ", error.what()));
    }
    graph.nodes.push_back(std::move(node));
  }
  for (size_t i = 0; i < graph.outputs.size(); ++i) fitter.fit_output(i);
  return failures;
}

}  // namespace at::inline mini::runtime::detail
