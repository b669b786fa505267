#include <algorithm>
#include <charconv>
#include <memory>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/higher_order.h>
#include <aten_mini/runtime/graph/lowering.h>
#include <aten_mini/runtime/graph/node_reader.h>

namespace at::inline mini::runtime::detail {
namespace {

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

/// PyTorch takes an integer of up to 64 bits as unsigned, and converts it to a tensor's dtype.
int64_t wrap_around(const Json& large_integer) {
  const std::string_view digits = large_integer.digits();
  uint64_t value = 0;
  const auto read =
      std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), value);
  check<NotImplementedError>(read.ec == std::errc(), "an integer beyond 64 bits");
  return static_cast<int64_t>(value);
}

JsonIndex index_if_present(const Json* object) {
  return object != nullptr ? index_members(*object) : JsonIndex();
}

}  // namespace

NodeReader::NodeReader(ReadSoFar& reading, const Json& graph)
    : reading_(reading),
      graph_(graph),
      metas_(index_members(graph["tensor_values"])),
      integers_(index_members(graph["sym_int_values"])),
      reals_(index_if_present(graph.find("sym_float_values"))) {}

void NodeReader::define(std::string_view name, const Operand& operand) {
  if (name.empty()) return;
  // Each use copies the operand, so it must be small.
  check_intact(
      operand.kind != Operand::Kind::List && operand.constant.get_if<std::string>() == nullptr,
      "a name stands for a list or a string");
  if (!names_.emplace(name, operand).second) fail_damaged(printable(name), " is defined twice");
  if (operand.kind != Operand::Kind::Value) return;
  try {
    record(name, reading_.builder.graph().values[operand.value]);
  } catch (const NotImplementedError& error) {
    reading_.unsupported.insert(str("tensors with ", error.what()));
  }
}

void NodeReader::record(std::string_view name, Value& value) {
  if (!value.is_tensor) {
    if (const Json* integer = find_integer(name)) value.example = decode_example(*integer);
    if (reals_.contains(name)) value.example = 1.0;
    return;
  }
  const auto found = metas_.find(name);
  if (found == metas_.end()) return;
  Recorded recorded = decode_recorded(*found->second);
  // A node that does nothing, and a subgraph, give a tensor a second name.
  if (value.recorded) {
    check_intact(recorded.dtype == value.recorded->dtype &&
                     recorded.sizes.size() == value.recorded->sizes.size(),
                 "the tensor ", printable(name), " is declared with two dtypes or ranks");
    return;
  }
  if (recorded.is_dynamic) {
    for (const Json& size : (*found->second)["sizes"]) {
      recorded.formulas.push_back(reading_.sizes.read_formula(size));
    }
  }
  value.recorded = std::move(recorded);
}

const Json* NodeReader::find_integer(std::string_view name) const {
  const auto found = integers_.find(name);
  return found != integers_.end() ? found->second : nullptr;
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
  const std::vector<std::string_view> names = names_in(node["outputs"]);
  const Json* own_name = node.find("name");
  const std::string name = printable(own_name != nullptr ? own_name->text()
                                     : names.empty()     ? target
                                                         : names[0]);
  reading_.builder.set_node_name(name);
  if (target == "aten::_assert_tensor_metadata") return read_metadata_assertion(node);

  std::optional<std::vector<Operand>> results;
  try {
    if (takes_subgraphs(target)) {
      results = read_higher_order(*this, reading_.builder, node, target, name);
    } else if (target == "export::access_subclass_inner_tensor") {
      results = {read_inner_tensor(node)};
    } else if (can_lower(target) && target != "aten::_missing") {
      results = read_call(node, target, names.size());
    } else if (reading_.is_lenient && find_operator(OpId::_missing) != nullptr &&
               std::ranges::all_of(names, [&](std::string_view result) {
                 return result.empty() || metas_.contains(result);
               })) {
      results = read_missing_call(node, target, names.size());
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

std::vector<Operand> NodeReader::read_missing_call(const Json& node, const std::string& target,
                                                   size_t result_count) {
  std::vector<Operand> tensors;
  for (const Json& input : node["inputs"]) {
    const std::string_view tag = input["arg"].choice().key();
    if (tag == "as_tensor" || tag == "as_tensors")
      append_flattened(tensors, read_operand(input["arg"]));
  }
  const NamedOperand arguments[] = {{"inputs", list_operand(std::move(tensors))},
                                    {"name", constant_operand(IValue(printable(target)))}};
  return reading_.builder.call(*find_operator(OpId::_missing), arguments, result_count);
}

Operand NodeReader::read_inner_tensor(const Json& node) {
  const Json& inputs = node["inputs"];
  check_intact(inputs.size() == 2, "an inner tensor is not named");
  auto input = inputs.begin();
  const Operand outer = read_operand((*input)["arg"]);
  ++input;
  const auto subclass = reading_.subclasses.find(outer.value);
  if (outer.kind != Operand::Kind::Value || subclass == reading_.subclasses.end()) {
    // It may be a weight that has been refused already.
    check<NotImplementedError>(!reading_.unsupported.empty(),
                               "a tensor subclass that is no weight");
    return value_operand(reading_.builder.add_value(true));
  }
  const std::string name = str(subclass->second, ".", (*input)["arg"]["as_string"].text());
  check_intact(name.size() <= 4096, "an inner tensor has a very long name");
  if (const auto inner = reading_.inner_tensors.find(name); inner != reading_.inner_tensors.end())
    return value_operand(inner->second);
  const ValueId id = reading_.builder.add_value(true);
  reading_.subclasses.emplace(id, name);
  return value_operand(id);
}

/// The interpreter holds a tensor to its declared dtype, so that is compared at once. The device is
/// not: a run replaces both the tensor's and the one asked for.
void NodeReader::read_metadata_assertion(const Json& node) {
  const Json& inputs = node["inputs"];
  check_intact(inputs.size() > 0, "an assertion has no tensor");
  const std::string_view name = (*inputs.begin())["arg"]["as_tensor"]["name"].text();
  const Operand tensor = look_up(name);
  const Json& meta = meta_of(name);
  const auto require_declared = [&](bool holds, std::string_view what) {
    check<ValueError>(holds, "the model's own check fails for any inputs: it asks another ", what,
                      " of ", printable(name), " than the file declares");
  };
  Builder& builder = reading_.builder;
  for (const Json& input : inputs) {
    const std::string_view what = input["name"].text();
    const Json& choice = input["arg"].choice();
    if (choice.key() == "as_none") continue;
    if (what == "dtype" || what == "layout") {
      require_declared(choice.integer() == meta[what].integer(), what);
    }
    if (what != "size" && what != "stride") continue;
    const std::vector<Operand> wanted = read_operand(input["arg"]).items;
    require_declared(wanted.size() == meta["sizes"].size(), "rank");
    for (size_t d = 0; d < wanted.size(); ++d) {
      const Operand dim = constant_operand(static_cast<int64_t>(d));
      const Operand size = builder.query(Node::Kind::Size, {tensor, dim});
      const Operand actual =
          what == "size" ? size : builder.query(Node::Kind::Stride, {tensor, dim});
      Operand holds = builder.compute(Function::Eq, {actual, wanted[d]});
      if (what == "stride") {  // one that is never taken may be anything
        holds = builder.compute(
            Function::Or, {holds, builder.compute(Function::Le, {size, constant_operand(1)})});
      }
      builder.require(holds, str(name, " has another ", what, " in dimension ", d));
    }
  }
}

std::vector<Operand> NodeReader::read_call(const Json& node, const std::string& target,
                                           size_t result_count) {
  Call call{target, {}, result_count};
  std::vector<std::pair<size_t, const Json*>> large_integers;
  for (const Json& input : node["inputs"]) {
    const Json& argument = input["arg"];
    if (argument.choice().key() == "as_int" &&
        argument.choice().kind() == Json::Kind::LargeInteger) {
      large_integers.emplace_back(call.arguments.size(), &argument.choice());
    }
    call.arguments.push_back({std::string(input["name"].text()), read_operand(argument)});
  }
  if (!large_integers.empty() && !computes_in_reals(node, call)) {
    for (const auto& [position, number] : large_integers) {
      call.arguments[position].operand = constant_operand(wrap_around(*number));
    }
  }
  return lower(reading_.builder, call);
}

/// Whether a call would round an integer beyond int64 to a real number anyway.
bool NodeReader::computes_in_reals(const Json& node, const Call& call) const {
  if (call.target.find("::") == std::string::npos) {
    const std::optional<Function> function = find_function(call.target);
    check<NotImplementedError>(
        function == Function::TrueDiv || (function >= Function::Eq && function <= Function::Ge),
        "an integer beyond 64 bits");
    return true;
  }
  bool has_reals = false;
  for (const std::string_view name : names_in(node["outputs"])) {
    has_reals |= metas_.contains(name) && isFloatingType(decode_dtype(meta_of(name)["dtype"]));
  }
  for (const NamedOperand& argument : call.arguments) {
    for_each_value(argument.operand, [&](ValueId id) {
      const std::optional<Recorded>& recorded = reading_.builder.graph().values[id].recorded;
      has_reals |= recorded && isFloatingType(recorded->dtype);
    });
  }
  return has_reals;
}

std::vector<Operand> NodeReader::read_subgraph(const Json& subgraph,
                                               ArrayRef<Operand> inputs) const {
  const std::vector<std::string_view> names = names_in(subgraph["inputs"]);
  check_intact(names.size() == inputs.size(), "a graph of ", names.size(), " inputs is given ",
               inputs.size());

  NodeReader inner(reading_, subgraph);
  for (size_t i = 0; i < names.size(); ++i) inner.define(names[i], inputs[i]);
  inner.read_nodes();
  std::vector<Operand> results;
  for (const Json& output : subgraph["outputs"]) {
    append_flattened(results, inner.read_operand(output));
  }
  return results;
}

}  // namespace at::inline mini::runtime::detail
