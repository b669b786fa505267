#include <algorithm>
#include <array>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/sizes.h>
#include <aten_mini/runtime/graph/structure.h>

namespace at::inline mini::runtime::detail {
namespace {

int64_t evaluate_or(const Expression& size, IntArrayRef symbols, int64_t unbounded) {
  try {
    return size.evaluate(symbols).toLong();
  } catch (const Error&) {
    return unbounded;
  }
}

/// A run gives the same values for any layout of its inputs, so such a guard does not matter.
bool is_about_layout(std::string_view guard) {
  return std::ranges::any_of(
      std::array{".stride()", ".storage_offset()", "._base"},
      [&](const char* part) { return guard.find(part) != std::string_view::npos; });
}

}  // namespace

SizeReader::SizeReader(const Json& program, Graph& graph)
    : program_(program), graph_(graph), ranges_(index_members(program["range_constraints"])) {}

Expression SizeReader::symbol(std::string_view name) {
  const auto entry = symbols_.emplace(name, graph_.symbols.size());
  if (entry.second) {
    check_intact(!name.empty(), "a symbol has no name");
    Symbol symbol{printable(name), INT64_MIN, INT64_MAX};
    if (const auto range = ranges_.find(name); range != ranges_.end()) {
      if (const Json* min = range->second->find("min_val")) symbol.min = min->integer();
      if (const Json* max = range->second->find("max_val")) symbol.max = max->integer();
    }
    // Export traces as if every dynamic size were at least 2 and writes that down, but PyTorch runs
    // the result on sizes 0 and 1 as well.
    if (symbol.min == 2) symbol.min = 0;
    lows_.push_back(symbol.min);
    highs_.push_back(symbol.max);
    graph_.symbols.push_back(std::move(symbol));
  }
  return Expression::symbol(entry.first->second);
}

Expression SizeReader::read(const Json& sym_int) {
  const Json& choice = sym_int.choice();
  if (choice.key() == "as_int") return Expression::constant(choice.integer());
  return Expression::parse(choice["expr_str"].text(),
                           [&](std::string_view name) { return symbol(name); });
}

Port::Size SizeReader::describe(const Expression& size) const {
  Port::Size result{size.format([&](size_t index) { return graph_.symbols[index].name; }),
                    evaluate_or(size, lows_, 0), evaluate_or(size, highs_, INT64_MAX)};
  if (result.min > result.max) std::swap(result.min, result.max);
  if (result.min < 0) result.min = 0;
  // Equal ends would say that the size is fixed, where it may only be no monotonic function.
  if (result.min == result.max && !size.as_symbol() && !size.symbols().empty()) {
    result = {result.text, 0, INT64_MAX};
  }
  return result;
}

Port::Size SizeReader::describe_output(const Json& sym_int) {
  try {
    return describe(read(sym_int));
  } catch (const NotImplementedError&) {
    return {"?", 0, INT64_MAX};
  }
}

void SizeReader::read_guards() {
  const Json* guards = program_.find("guards_code");
  if (guards == nullptr || guards->size() == 0) return;
  std::unordered_map<std::string, const Expression*> sizes;
  for (const auto& [path, input] : input_paths(graph_)) {
    const std::vector<Expression>& own = graph_.input_details[input].sizes;
    const bool is_number = graph_.inputs[input].kind == Port::Kind::Number;
    for (size_t d = 0; d < own.size(); ++d) {
      sizes.emplace(is_number ? path : str(path, ".size()[", d, "]"), &own[d]);
    }
  }
  const auto resolve = [&](std::string_view path) {
    const auto found = sizes.find(std::string(path));
    check<NotImplementedError>(found != sizes.end(), "a guard on something else than a size");
    return *found->second;
  };
  for (const Json& guard : *guards) {
    const std::string_view text = guard.text();
    if (is_about_layout(text)) continue;
    try {
      graph_.guards.push_back({printable(text), Expression::parse(text, resolve)});
    } catch (const NotImplementedError&) {
      warn("the model was exported for inputs with ", printable(text),
           ", which cannot be checked. Its results for other inputs may be wrong");
    }
  }
}

}  // namespace at::inline mini::runtime::detail
