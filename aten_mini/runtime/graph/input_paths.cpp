#include <cctype>
#include <charconv>
#include <memory>

#include <aten_mini/core/error.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/input_paths.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Such as "['batch']", ".ids", ".size()" and "[0]".
std::vector<std::string_view> split_steps(std::string_view path) {
  std::vector<std::string_view> steps;
  while (!path.empty()) {
    const size_t length = path[0] == '[' ? subscript_length(path) : path.find_first_of(".[", 1);
    steps.push_back(length > 0 ? path.substr(0, length) : path);
    path.remove_prefix(steps.back().size());
  }
  return steps;
}

std::string_view inside_of(std::string_view subscript) {
  return subscript.substr(1, subscript.size() - 2);
}

std::optional<size_t> index_of(std::string_view step) {
  size_t index = 0;
  const std::string_view digits = inside_of(step);
  const char* end = std::to_address(digits.end());
  const auto read = std::from_chars(std::to_address(digits.begin()), end, index);
  if (step[0] != '[' || read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return index;
}

std::string fingerprint_of_name(std::string_view name) {
  return fingerprint({Literal::Kind::Plain, name, {}});
}

std::string letters_and_digits(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && std::isalnum(byte) != 0) result += static_cast<char>(std::tolower(byte));
  }
  return result;
}

void collect_leaves(const Structure& structure, std::vector<const Structure*>& leaves) {
  if (structure.type.empty()) leaves.push_back(&structure);
  for (const Structure& child : structure.children) collect_leaves(child, leaves);
}

}  // namespace

InputPaths::InputPaths(const Graph& graph) : graph_(graph) {
  size_t symbols = 0;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    first_symbols_.push_back(symbols);
    symbols += graph.input_details[i].sizes.size();
    const auto entry = inputs_.emplace(letters_and_digits(graph.inputs[i].name), i);
    if (!entry.second) entry.first->second.reset();
  }
  collect_leaves(graph.arguments, leaves_);
  const std::vector<Structure>& positional = graph.arguments.children[0].children;
  for (size_t i = 0; i < positional.size(); ++i) {
    arguments_.emplace(fingerprint_of_name(graph.argument_names[i]), &positional[i]);
  }
}

Expression InputPaths::resolve(std::string_view path) {
  const std::vector<std::string_view> all = split_steps(path);
  std::optional<Expression> found;
  if (all.size() > 1 && all[0] == "L" && all[1][0] == '[') {
    const Steps steps = Steps(all).slice(1);
    const Structure& keywords = graph_.arguments.children[1];
    found = follow(find_argument(steps[0]), steps.slice(1));
    if (!found) found = follow(&keywords, steps);
    const std::optional<size_t> index = steps.size() > 1 ? index_of(steps[1]) : std::nullopt;
    if (!found && index) {
      // The members of `*rest` have the names rest_0, rest_1 and so on.
      const std::string member = str(steps[0].substr(0, steps[0].size() - 2), "_", *index, "']");
      found = follow(find_argument(member), steps.slice(2));
    }
    // A strict export numbers the leaves.
    if (!found && index && steps[0] == "['flat_args']" && *index < leaves_.size()) {
      found = follow(leaves_[*index], steps.slice(2));
    }
    if (!found) found = follow_by_name(steps);
    // The members of `**options` are the keyword arguments.
    const bool is_argument =
        find_argument(steps[0]) != nullptr || find_child(keywords, steps[0]) != nullptr;
    if (!found && !is_argument) found = follow(&keywords, steps.slice(1));
  }
  if (!found) fail<NotImplementedError>(printable(path), " is no size of an input");
  return *found;
}

const Structure* InputPaths::find_argument(std::string_view step) const {
  const auto found = arguments_.find(fingerprints_of_repr(inside_of(step))[0]);
  return found != arguments_.end() ? found->second : nullptr;
}

const Structure* InputPaths::find_child(const Structure& container, std::string_view step) {
  if (container.keys) {
    std::unordered_map<std::string, size_t>& children = children_[&container];
    for (size_t i = children.size(); i < container.keys->size(); ++i) {
      children.emplace(fingerprint((*container.keys)[i]), i);
    }
    for (const std::string& key : step[0] == '.' ? std::vector{fingerprint_of_name(step.substr(1))}
                                                 : fingerprints_of_repr(inside_of(step))) {
      const auto found = children.find(key);
      if (found != children.end()) return &container.children[found->second];
    }
  }
  const std::optional<size_t> index = container.is_dict() ? std::nullopt : index_of(step);
  return index && *index < container.children.size() ? &container.children[*index] : nullptr;
}

std::optional<Expression> InputPaths::follow(const Structure* structure, Steps steps) {
  for (; structure != nullptr && !structure->type.empty() && !steps.empty();
       steps = steps.slice(1)) {
    structure = find_child(*structure, steps[0]);
  }
  if (structure == nullptr) return std::nullopt;
  if (structure->port) return measure(*structure->port, steps);
  if (!steps.empty() || !structure->constant.value.isScalar()) return std::nullopt;
  return Expression::constant(structure->constant.value.toScalar());
}

/// A class that flattens itself names its children in ways that the file does not list. But export
/// names each input after its path.
std::optional<Expression> InputPaths::follow_by_name(Steps steps) const {
  std::string name;
  for (size_t i = 0; i < steps.size(); ++i) {
    name += letters_and_digits(steps[i]);
    const auto found = inputs_.find(name);
    if (found == inputs_.end() || !found->second) continue;
    if (std::optional<Expression> size = measure(*found->second, steps.slice(i + 1))) return size;
  }
  return std::nullopt;
}

std::optional<Expression> InputPaths::measure(size_t input, Steps steps) const {
  const size_t count = graph_.input_details[input].sizes.size();
  if (graph_.inputs[input].kind == Port::Kind::Number) {
    if (!steps.empty() || count == 0) return std::nullopt;
    return Expression::symbol(first_symbols_[input]);
  }
  if (steps.empty()) return std::nullopt;
  // A run gives the same values for any layout of its inputs.
  if (steps[0] == ".stride()" || steps[0] == ".storage_offset()" || steps[0] == "._base") {
    return Expression::unknown();
  }
  const std::optional<size_t> dim = steps.size() == 2 ? index_of(steps[1]) : std::nullopt;
  if (steps[0] != ".size()" || !dim || *dim >= count) return std::nullopt;
  return Expression::symbol(first_symbols_[input] + *dim);
}

}  // namespace at::inline mini::runtime::detail
