#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/decode.h>
#include <aten_mini/runtime/graph/structure.h>

namespace at::inline mini::runtime::detail {
namespace {

using Keys = std::optional<std::vector<IValue>>;

/// Nothing unless `list` is one of `count` keys.
Keys read_keys(const Json& list, size_t count) {
  if (list.kind() != Json::Kind::Array || list.size() != count) return std::nullopt;
  std::vector<IValue> keys;
  for (const Json& key : list) {
    switch (key.kind()) {
      case Json::Kind::Null: keys.emplace_back(); break;
      case Json::Kind::Bool: keys.emplace_back(key.boolean()); break;
      case Json::Kind::Integer: keys.emplace_back(key.integer()); break;
      case Json::Kind::Real: keys.emplace_back(key.real()); break;
      case Json::Kind::Text: keys.emplace_back(key.text()); break;
      default: return std::nullopt;
    }
  }
  return keys;
}

/// Reads one of PyTorch's serialised "treespecs".
class StructureReader {
 public:
  StructureReader(const JsonIndex& named_tuples, std::vector<Structure> leaves)
      : named_tuples_(named_tuples), leaves_(std::move(leaves)) {}

  Structure read(const Json& spec) {
    const JsonDocument document(spec.text(), spec.key());
    const Json& pair = document.root();
    check_intact(pair.size() == 2 && (*pair.begin()).integer() == 1, "the version of ", spec.key(),
                 " is unknown");
    Json::Iterator tree = pair.begin();
    ++tree;
    Structure structure = read_tree(*tree);
    check_intact(used_ == leaves_.size(), spec.key(), " has too few leaves");
    return structure;
  }

 private:
  Structure read_tree(const Json& tree) {
    const Json* type = tree.find("type");
    if (type == nullptr) {
      check_intact(used_ < leaves_.size(), "a call's structure has too many leaves");
      return std::move(leaves_[used_++]);
    }
    Structure structure;
    structure.type = type->text();
    check_intact(!structure.type.empty(), "a container has no type");
    for (const Json& child : tree["children_spec"]) structure.children.push_back(read_tree(child));
    if (const Json* context = tree.find("context")) structure.keys = keys_of(structure, *context);
    return structure;
  }

  /// Each class describes itself in its own way. Those that have keys use one of these.
  Keys keys_of(const Structure& structure, const Json& context) const {
    const size_t count = structure.children.size();
    if (context.kind() == Json::Kind::Object) {
      const Json* keys = context.find("dict_context");
      return keys != nullptr ? read_keys(*keys, count) : std::nullopt;
    }
    if (context.kind() != Json::Kind::Text) return read_keys(context, count);
    if (structure.type == "collections.namedtuple") {
      const auto found = named_tuples_.find(context.text());
      if (found == named_tuples_.end()) return std::nullopt;
      return read_keys(*found->second, count);
    }
    if (!context.text().starts_with('[')) return std::nullopt;
    const JsonDocument document(context.text(), "a container's keys");
    const Json& list = document.root();
    // A dataclass lists the fields that it has, and then those that are None.
    const bool is_dataclass = list.size() == 2 && (*list.begin()).kind() == Json::Kind::Array;
    return read_keys(is_dataclass ? *list.begin() : list, count);
  }

  const JsonIndex& named_tuples_;
  std::vector<Structure> leaves_;
  size_t used_ = 0;
};

std::string subscript(const IValue& key) {
  if (const auto* text = key.get_if<std::string>()) return str("['", printable(*text), "']");
  return key.isScalar() ? str("[", key.toScalar(), "]") : "[None]";
}

void find_paths(const Structure& structure, const std::string& path,
                std::vector<InputPath>& paths) {
  if (structure.port) paths.push_back({path, *structure.port});
  const bool is_mapping = structure.type.ends_with("dict") || structure.type.ends_with("Dict");
  for (size_t i = 0; i < structure.children.size(); ++i) {
    const IValue key = structure.keys ? (*structure.keys)[i] : IValue(static_cast<int64_t>(i));
    const auto* field = is_mapping ? nullptr : key.get_if<std::string>();
    find_paths(structure.children[i],
               printable(path + (field != nullptr ? "." + *field : subscript(key))), paths);
  }
}

/// A strict export numbers the leaves, constants among them.
void find_flat_paths(const Structure& structure, size_t& leaves, std::vector<InputPath>& paths) {
  if (structure.port) paths.push_back({str("L['flat_args'][", leaves, "]"), *structure.port});
  if (structure.type.empty()) ++leaves;
  for (const Structure& child : structure.children) find_flat_paths(child, leaves, paths);
}

}  // namespace

void read_structures(const Json& module, std::vector<Structure> input_leaves,
                     std::vector<Structure> output_leaves, Graph& graph) {
  const Json& calls = module["module_call_graph"];
  check_intact(calls.size() > 0, "the model has no signature");
  const Json& signature = (*calls.begin())["signature"];
  JsonIndex named_tuples;
  if (const Json* found = module.find("treespec_namedtuple_fields")) {
    for (const Json& entry : *found) named_tuples.emplace(entry.key(), &entry["field_names"]);
  }
  graph.arguments =
      StructureReader(named_tuples, std::move(input_leaves)).read(signature["in_spec"]);
  graph.result =
      StructureReader(named_tuples, std::move(output_leaves)).read(signature["out_spec"]);

  const std::vector<Structure>& parts = graph.arguments.children;
  check_intact(parts.size() == 2 && !parts[0].type.empty() && parts[1].keys.has_value(),
               "the inputs are not positional and keyword arguments");
  for (const IValue& key : *parts[1].keys) {
    check_intact(key.get_if<std::string>() != nullptr, "a keyword is no string");
  }
  std::vector<std::string>& names = graph.argument_names;
  if (const Json* found = signature.find("forward_arg_names")) {
    for (const Json& name : *found) names.push_back(printable(name.text()));
  }
  while (names.size() < parts[0].children.size()) names.push_back(str("args_", names.size()));
  names.resize(parts[0].children.size());
}

std::vector<InputPath> input_paths(const Graph& graph) {
  std::vector<InputPath> paths;
  const std::vector<Structure>& positional = graph.arguments.children[0].children;
  for (size_t i = 0; i < positional.size(); ++i) {
    const std::string& name = graph.argument_names[i];
    find_paths(positional[i], str("L['", name, "']"), paths);
    // The members of `*rest` have the names rest_0, rest_1 and so on.
    const size_t cut = name.find_last_not_of("0123456789");
    if (cut == std::string::npos || name[cut] != '_') continue;
    find_paths(positional[i], str("L['", name.substr(0, cut), "'][", name.substr(cut + 1), "]"),
               paths);
  }
  find_paths(graph.arguments.children[1], "L", paths);
  size_t leaves = 0;
  find_flat_paths(graph.arguments, leaves, paths);
  return paths;
}

}  // namespace at::inline mini::runtime::detail
