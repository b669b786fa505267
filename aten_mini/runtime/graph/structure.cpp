#include <algorithm>
#include <unordered_set>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/decode.h>
#include <aten_mini/runtime/graph/structure.h>

namespace at::inline mini::runtime::detail {
namespace {

bool are_names(const Literal& list) {
  return list.kind == Literal::Kind::Sequence &&
         std::ranges::all_of(list.items,
                             [](const Literal& item) { return item.text() != nullptr; });
}

/// Takes `list` as the keys of the children, if it has a different one for each.
bool take_keys(Structure& structure, const Literal& list) {
  std::unordered_set<std::string> distinct;
  for (const Literal& key : list.items) distinct.insert(fingerprint(key));
  if (list.kind != Literal::Kind::Sequence || distinct.size() != list.items.size() ||
      distinct.size() != structure.children.size()) {
    return false;
  }
  structure.keys = list.items;
  return true;
}

/// A context is JSON inside a string, unless its class has a serialiser of its own.
Literal read_context(const Json& context) {
  if (context.kind() != Json::Kind::Text) return read_literal(context);
  const std::optional<JsonDocument> document = JsonDocument::try_parse(context.text());
  return read_literal(document ? document->root() : context);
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
    if (const Json* context = tree.find("context")) describe(structure, *context);
    const bool is_standard =
        structure.type.starts_with("builtins.") || structure.type.starts_with("collections.");
    check_intact(structure.keys || !is_standard || !structure.is_dict(),
                 "a dict does not have a different key for each item");
    return structure;
  }

  /// Each class describes itself in its own way. What gives no keys is kept as it is.
  void describe(Structure& structure, const Json& context) const {
    if (structure.type == "collections.namedtuple") {
      const auto found = named_tuples_.find(context.text());
      if (found == named_tuples_.end()) return;
      const Literal names = read_literal(*found->second);
      check_intact(are_names(names) && take_keys(structure, names),
                   "a named tuple does not have a different name for each item");
      return;
    }
    Literal literal = read_context(context);
    if ((structure.is_dict() || are_names(literal)) && take_keys(structure, literal)) return;
    // A dataclass lists the fields that it has, and then those that are None.
    const std::vector<Literal>& parts = literal.items;
    if (parts.size() == 2 && are_names(parts[0]) && are_names(parts[1]) &&
        take_keys(structure, parts[0])) {
      structure.none_fields = parts[1].items;
      return;
    }
    if (structure.type == "collections.defaultdict") {
      take_keys(structure, read_literal(context["dict_context"]));
    }
    structure.context = std::move(literal);
  }

  const JsonIndex& named_tuples_;
  std::vector<Structure> leaves_;
  size_t used_ = 0;
};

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
  for (const Literal& key : *parts[1].keys) {
    check_intact(key.text() != nullptr, "a keyword is no string");
  }
  std::vector<std::string>& names = graph.argument_names;
  if (const Json* found = signature.find("forward_arg_names")) {
    for (const Json& name : *found) names.push_back(printable(name.text()));
  }
  while (names.size() < parts[0].children.size()) names.push_back(str("args_", names.size()));
  names.resize(parts[0].children.size());
}

}  // namespace at::inline mini::runtime::detail
