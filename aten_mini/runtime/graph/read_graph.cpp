// A program's signature: what its inputs and outputs are.

#include <algorithm>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/declared.h>
#include <aten_mini/runtime/graph/flow.h>
#include <aten_mini/runtime/graph/node_reader.h>
#include <aten_mini/runtime/graph/structure.h>
#include <aten_mini/runtime/graph/weights.h>

namespace at::inline mini::runtime::detail {
namespace {

/// The Port of a number that is named by an `Argument`'s member, if it is one.
std::optional<Port> number_port(const Json& choice) {
  const std::string_view tag = choice.key();
  if (!tag.starts_with("as_sym_") || choice.choice().key() != "as_name") return std::nullopt;
  const ScalarType dtype = tag == "as_sym_int" ? kLong : tag == "as_sym_bool" ? kBool : kDouble;
  return Port{printable(choice.choice().text()), Port::Kind::Number, dtype, {}};
}

class ProgramReader {
 public:
  ProgramReader(Archive& archive, const Json& program, Graph& graph, bool is_lenient)
      : graph_(graph),
        module_(program["graph_module"]),
        reading_{Builder(graph), SizeReader(program, graph), {}, is_lenient},
        nodes_(reading_, module_["graph"]),
        weights_(archive, is_lenient),
        sizes_(reading_.sizes) {}

  void read(const std::set<std::string>& state) {
    const Json& signature = module_["signature"];
    read_specs(signature["input_specs"], "an input or weight", &ProgramReader::read_input);
    sizes_.read_ranges();
    describe_inputs();
    nodes_.read_nodes();
    read_specs(signature["output_specs"], "an output", &ProgramReader::read_output);
    keep_inner_weights();
    check_supported();
    for (std::string& failure : honour_declarations(reading_.builder, mutations_)) {
      reading_.unsupported.insert(std::move(failure));
    }
    check_supported();
    read_structures(module_, std::move(input_leaves_), std::move(output_leaves_), graph_);
    sizes_.read_guards();
    append_mutations(reading_.builder, mutations_);
    pair_markers(graph_);
    analyze_aliases(graph_);
    std::set<ValueId> roots;
    for (const Weight& weight : graph_.weights) {
      if (state.contains(weight.name)) roots.insert(graph_.values[weight.value].root);
    }
    for (Weight& weight : graph_.weights)
      weight.is_mutated |= roots.contains(graph_.values[weight.value].root);
    analyze_flow(graph_);
  }

 private:
  void read_specs(const Json& specs, const char* what, void (ProgramReader::*read)(const Json&)) {
    for (const Json& spec : specs) {
      try {
        (this->*read)(spec.choice());
      } catch (const NotImplementedError& error) {
        reading_.unsupported.insert(str(what, " with ", error.what()));
      }
    }
  }

  void check_supported() const {
    if (reading_.unsupported.empty()) return;
    std::string list;
    for (const std::string& entry : reading_.unsupported) list += "\n  " + entry;
    if (list.find(kLeftOutRemark) != std::string::npos) {
      fail<NotImplementedError>(
          "the model needs what this build lacks:", list,
          "\nAdd what is left out to the CMake option ATEN_MINI_OPERATORS and build again; "
          "`aten-mini inspect --operators` lists all that a model needs");
    }
    fail<NotImplementedError>(
        "the model needs what aten_mini lacks:", list,
        "\nPyTorch can often rewrite an operator in simpler ones: save "
        "program.run_decompositions(). For operators of your own, load their library first");
  }

  ValueId define(std::string_view name, bool is_tensor) {
    const ValueId id = reading_.builder.add_value(is_tensor);
    nodes_.define(name, value_operand(id));
    return id;
  }

  ValueId tensor_named(std::string_view name) const {
    const Operand& operand = nodes_.look_up(name);
    if (operand.kind != Operand::Kind::Value || !graph_.values[operand.value].is_tensor) {
      fail_damaged(printable(name), " is no tensor");
    }
    return operand.value;
  }

  void read_input(const Json& spec) {
    const std::string_view kind = spec.key();
    if (kind == "user_input") return read_user_input(spec["arg"].choice());
    if (kind == "token") return nodes_.define(spec["arg"]["name"].text(), {});
    if (kind == "constant_input") {
      input_leaves_.emplace_back().constant = decode_literal(spec["value"].choice());
      return;
    }
    const ValueId id = define(spec["arg"]["name"].text(), true);
    if (kind != "parameter" && kind != "buffer" && kind != "tensor_constant") {
      fail<NotImplementedError>("the kind ", printable(kind));
    }
    const std::string_view name = spec[str(kind, "_name")].text();
    for (auto [path, weight] : weights_.read(name)) {
      weight.value = id;
      if (path == name) {
        weight_values_.emplace(name, id);
        check_declared(weight);
        graph_.weights.push_back(std::move(weight));
        continue;
      }
      reading_.subclasses.emplace(id, name);
      weight.value = reading_.builder.add_value(true);
      if (reading_.inner_tensors.emplace(path, weight.value).second)
        inner_weights_.push_back(std::move(weight));
    }
  }

  void check_declared(const Weight& weight) const {
    const std::optional<Recorded>& recorded = graph_.values[weight.value].recorded;
    check_intact(recorded && weight.tensor.sizes() == recorded->sizes &&
                     weight.tensor.dtype() == recorded->dtype,
                 "the weight ", weight.name, " has another shape or dtype than the graph expects");
  }

  /// A graph takes a tensor subclass apart, and computes on the plain tensors inside.
  void keep_inner_weights() {
    for (Weight& weight : inner_weights_) {
      if (!graph_.values[weight.value].recorded) continue;  // no node names it
      check_declared(weight);
      graph_.weights.push_back(std::move(weight));
    }
    const auto check_plain = [&](ValueId id) {
      const auto subclass = reading_.subclasses.find(id);
      if (subclass == reading_.subclasses.end()) return;
      reading_.unsupported.insert(
          str("the tensor subclass ", printable(subclass->second), " as a whole"));
    };
    for (const Node& node : graph_.nodes) for_each_value(node, check_plain);
    std::ranges::for_each(graph_.output_values, check_plain);
    for (const auto& [target, source] : mutations_) {
      check_plain(target);
      check_plain(source);
    }
  }

  void read_user_input(const Json& choice) {
    Input input;
    std::optional<Port> port = number_port(choice);
    if (port) {
      const std::string_view name = choice.choice().text();
      input.value = define(name, false);
      if (const Json* integer = nodes_.find_integer(name);
          integer != nullptr && port->dtype == kLong) {
        input.sizes = {sizes_.read_integer(*integer)};
        input.example = {decode_example(*integer)};
      }
    } else if (choice.key() == "as_tensor") {
      const std::string_view name = choice["name"].text();
      input.value = define(name, true);
      const Json& meta = nodes_.meta_of(name);
      port = {printable(name), Port::Kind::Tensor, decode_dtype(meta["dtype"]), {}};
      for (const Json& size : meta["sizes"]) {
        input.sizes.push_back(sizes_.read(size));
        input.example.push_back(decode_example(size));
      }
    } else {
      input_leaves_.emplace_back().constant = decode_literal(choice);
      return;
    }
    input_leaves_.emplace_back().port = graph_.inputs.size();
    graph_.inputs.push_back(std::move(*port));
    graph_.input_details.push_back(std::move(input));
  }

  void describe_inputs() {
    for (size_t i = 0; i < graph_.inputs.size(); ++i) {
      if (graph_.inputs[i].kind != Port::Kind::Tensor) continue;
      for (const Expression& size : graph_.input_details[i].sizes) {
        graph_.inputs[i].sizes.push_back(sizes_.describe(size));
      }
    }
  }

  void read_output(const Json& spec) {
    const std::string_view kind = spec.key();
    if (kind == "user_output") return read_user_output(spec["arg"]);
    if (kind == "token") return;
    ValueId target = 0;
    if (kind == "user_input_mutation") {
      target = tensor_named(spec["user_input_name"].text());
    } else if (kind == "buffer_mutation" || kind == "parameter_mutation") {
      const auto found = weight_values_.find(
          spec[kind == "buffer_mutation" ? "buffer_name" : "parameter_name"].text());
      check_intact(found != weight_values_.end(), "a mutated weight is missing");
      target = found->second;
    } else {
      fail<NotImplementedError>("the kind ", printable(kind));
    }
    mutations_.push_back({target, tensor_named(spec["arg"]["name"].text())});
  }

  void read_user_output(const Json& argument) {
    const Json& choice = argument.choice();
    const Operand operand = nodes_.read_operand(argument);
    if (operand.kind == Operand::Kind::Constant) {
      check<NotImplementedError>(choice.key() != "as_tensor", "a result that only gradients need");
      output_leaves_.emplace_back().constant =
          choice.key() == "as_int" ? decode_literal(choice)
                                   : Literal{Literal::Kind::Plain, operand.constant, {}};
      return;
    }
    check<NotImplementedError>(operand.kind == Operand::Kind::Value, "a list or a device");
    std::optional<Port> port = number_port(choice);
    if (!port) port = tensor_output(choice["name"].text());
    check_intact(!reading_.unsupported.empty() ||
                     graph_.values[operand.value].is_tensor == (port->kind == Port::Kind::Tensor),
                 "the output ", port->name, " is of another kind than its node gives");
    output_leaves_.emplace_back().port = graph_.outputs.size();
    graph_.outputs.push_back(std::move(*port));
    graph_.output_values.push_back(operand.value);
  }

  /// A tensor may be returned many times, and its sizes are read once.
  const Port& tensor_output(std::string_view name) {
    if (const auto found = tensor_outputs_.find(name); found != tensor_outputs_.end()) {
      return found->second;
    }
    const Json& meta = nodes_.meta_of(name);
    Port port{printable(name), Port::Kind::Tensor, decode_dtype(meta["dtype"]), {}};
    check_intact(meta["sizes"].size() <= kMaxDims, "an output has too many dimensions");
    for (const Json& size : meta["sizes"]) port.sizes.push_back(sizes_.describe_output(size));
    return tensor_outputs_.emplace(name, std::move(port)).first->second;
  }

  Graph& graph_;
  const Json& module_;
  ReadSoFar reading_;
  NodeReader nodes_;
  WeightReader weights_;
  SizeReader& sizes_;
  std::unordered_map<std::string_view, ValueId> weight_values_;
  std::vector<Weight> inner_weights_;
  std::unordered_map<std::string_view, Port> tensor_outputs_;
  std::vector<Structure> input_leaves_;
  std::vector<Structure> output_leaves_;
  std::vector<Mutation> mutations_;
};

}  // namespace

Graph read_graph(Archive& archive, const std::set<std::string>& state, bool is_lenient) {
  const JsonDocument program = archive.program();
  Graph graph;
  ProgramReader(archive, program.root(), graph, is_lenient).read(state);
  return graph;
}

}  // namespace at::inline mini::runtime::detail
