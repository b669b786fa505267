#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/lowering.h>
#include <aten_mini/runtime/graph/node_reader.h>

namespace at::inline mini::runtime::detail {
namespace {

constexpr std::string_view kSwitchesGradients = "higher_order::wrap_with_set_grad_enabled";
constexpr std::string_view kSwitchesAutocast = "higher_order::wrap_with_autocast";

/// The names that some `Argument`s define, with lists flattened. A constant has an empty one.
std::vector<std::string_view> names_in(const Json& arguments) {
  std::vector<std::string_view> names;
  for (const Json& argument : arguments) {
    const Json& choice = argument.choice();
    if (choice.key() == "as_tensors") {
      for (const Json& item : choice) names.push_back(item["name"].text());
    } else if (choice.key() == "as_tensor") {
      names.push_back(choice["name"].text());
    } else if (choice.key().starts_with("as_sym_") && choice.choice().key() == "as_name") {
      names.push_back(choice.choice().text());
    } else {
      names.emplace_back();
    }
  }
  return names;
}

void append_flattened(std::vector<Operand>& list, Operand operand) {
  list.insert(list.end(), operand.items.begin(), operand.items.end());
  if (operand.kind != Operand::Kind::List) list.push_back(std::move(operand));
}

/// A factory that names no dtype took the exporter's default, which need not be ours.
void pin_factory_dtype(Node& node, const Recorded& result) {
  if (node.op == nullptr || result.dtype == ScalarType::Undefined) return;
  const ArrayRef<SchemaArgument> arguments = node.op->schema().arguments;
  for (size_t i = 0; i + 2 < arguments.size(); ++i) {
    const bool starts_options =
        arguments[i].type == SchemaType::ScalarType && arguments[i + 2].type == SchemaType::Device;
    if (starts_options) node.arguments[i] = constant_operand(result.dtype);
  }
}

}  // namespace

NodeReader::NodeReader(Reading& reading, const Json& graph)
    : reading_(reading), graph_(graph), metas_(index_members(graph["tensor_values"])) {}

void NodeReader::define(std::string_view name, const Operand& operand) {
  if (name.empty()) return;
  // Each use copies the operand, so it must be small.
  check_intact(
      operand.kind != Operand::Kind::List && operand.constant.get_if<std::string>() == nullptr,
      "a name stands for a list or a string");
  if (!names_.emplace(name, operand).second) fail_damaged(printable(name), " is defined twice");
  if (operand.kind != Operand::Kind::Value) return;
  Graph& graph = reading_.builder.graph();
  Value& value = graph.values[operand.value];
  if (!value.is_tensor || value.recorded || !metas_.contains(name)) return;
  try {
    value.recorded = decode_recorded(meta_of(name));
  } catch (const NotImplementedError& error) {
    reading_.unsupported.insert(str("tensors with ", error.what()));
    return;
  }
  if (!graph.nodes.empty() && ArrayRef<ValueId>(graph.nodes.back().results) == operand.value) {
    pin_factory_dtype(graph.nodes.back(), *value.recorded);
  }
}

const Operand& NodeReader::look_up(std::string_view name) const {
  const auto found = names_.find(name);
  if (found == names_.end()) fail_damaged(printable(name), " is used before it is defined");
  return found->second;
}

const Json& NodeReader::meta_of(std::string_view name) const {
  const auto found = metas_.find(name);
  if (found == metas_.end()) fail_damaged("the tensor ", printable(name), " has no shape");
  return *found->second;
}

Operand NodeReader::read_operand(const Json& argument) const {
  const Json& choice = argument.choice();
  const std::string_view tag = choice.key();
  const bool holds_unions = tag == "as_sym_ints" || tag == "as_sym_floats" ||
                            tag == "as_sym_bools" || tag == "as_optional_tensors";
  if (!holds_unions && tag != "as_tensors" && tag != "as_ints" && tag != "as_floats" &&
      tag != "as_bools") {
    return read_choice(choice);
  }
  std::vector<Operand> items;
  for (const Json& item : choice) {
    if (holds_unions) {
      items.push_back(read_choice(item.choice()));
    } else if (tag == "as_tensors") {
      items.push_back(look_up(item["name"].text()));
    } else if (tag == "as_ints") {
      items.push_back(constant_operand(item.integer()));
    } else {
      items.push_back(constant_operand(tag == "as_bools" ? IValue(item.boolean()) : item.real()));
    }
  }
  return list_operand(std::move(items));
}

Operand NodeReader::read_choice(const Json& choice) const {
  const std::string_view tag = choice.key();
  if (tag == "as_tensor") return look_up(choice["name"].text());
  if (tag == "as_name") return look_up(choice.text());
  if (tag == "as_device") return {Operand::Kind::Device, 0, {}, {}};
  if (tag == "as_sym_int" || tag == "as_sym_float" || tag == "as_sym_bool" ||
      tag == "as_optional_tensor") {
    return read_choice(choice.choice());
  }
  return constant_operand(decode_constant(choice));
}

void NodeReader::read_nodes() {
  const Json& nodes = graph_["nodes"];
  reading_.node_count += nodes.size();
  check_limit(reading_.node_count, kMaxNodes, "nodes");
  for (const Json& node : nodes) read_node(node);
}

void NodeReader::read_node(const Json& node) {
  const std::string target = normalize_target(node["target"].text());
  // It holds for any inputs that pass `check_inputs`, but for the device, which we replace.
  if (target == "aten::_assert_tensor_metadata") return;
  const std::vector<std::string_view> names = names_in(node["outputs"]);
  const Json* own_name = node.find("name");
  const std::string name = printable(own_name != nullptr ? own_name->text()
                                     : names.empty()     ? target
                                                         : names[0]);
  reading_.builder.set_node_name(name);

  std::optional<std::vector<Operand>> results;
  try {
    if (target == kSwitchesGradients || target == kSwitchesAutocast) {
      results = inline_subgraph(node, target);
    } else if (can_lower(target)) {
      results = read_call(node, target, names.size());
    } else {
      reading_.unsupported.insert(describe_missing(target));
    }
  } catch (const NotImplementedError& error) {
    reading_.unsupported.insert(str(printable(target), " with ", error.what()));
  }
  // An outside operator that returns its argument may be declared to PyTorch as returning nothing.
  if (names.empty() || (names.size() == 1 && names[0].empty())) return;
  check_intact(!results || results->size() == names.size(), "the node ", name, " cannot have ",
               names.size(), " results");
  for (size_t i = 0; i < names.size(); ++i) {
    define(names[i], results ? (*results)[i] : value_operand(reading_.builder.add_value(true)));
  }
}

std::vector<Operand> NodeReader::read_call(const Json& node, const std::string& target,
                                           size_t result_count) {
  Call call{target, {}, result_count};
  for (const Json& input : node["inputs"]) {
    call.arguments.push_back({std::string(input["name"].text()), read_operand(input["arg"])});
  }
  return lower(reading_.builder, call);
}

/// A wrapper's arguments are its settings, a subgraph, and the subgraph's inputs.
std::vector<Operand> NodeReader::inline_subgraph(const Json& node, const std::string& target) {
  const Json* subgraph = nullptr;
  std::vector<Operand> inputs;
  size_t position = 0;
  for (const Json& input : node["inputs"]) {
    const Json& argument = input["arg"];
    if (subgraph != nullptr) {
      append_flattened(inputs, read_operand(argument));
    } else if (const Json* found = argument.find("as_graph")) {
      subgraph = &(*found)["graph"];
    } else if (target == kSwitchesAutocast && position++ == 2 && argument["as_bool"].boolean()) {
      reading_.unsupported.insert("torch.autocast: convert the model's dtype instead");
    }
  }
  check_intact(subgraph != nullptr, "a wrapper has no graph");
  const std::vector<std::string_view> names = names_in((*subgraph)["inputs"]);
  check_intact(names.size() == inputs.size(), "a graph of ", names.size(), " inputs is given ",
               inputs.size());

  NodeReader inner(reading_, *subgraph);
  for (size_t i = 0; i < names.size(); ++i) inner.define(names[i], inputs[i]);
  inner.read_nodes();
  std::vector<Operand> results;
  for (const Json& output : (*subgraph)["outputs"]) {
    append_flattened(results, inner.read_operand(output));
  }
  return results;
}

}  // namespace at::inline mini::runtime::detail
