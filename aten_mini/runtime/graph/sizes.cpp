#include <algorithm>
#include <cctype>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/input_paths.h>
#include <aten_mini/runtime/graph/sizes.h>

namespace at::inline mini::runtime::detail {
namespace {

int64_t evaluate_or(const Expression& size, IntArrayRef symbols, int64_t unbounded) {
  try {
    return size.evaluate(symbols).toLong();
  } catch (const Error&) {
    return unbounded;
  }
}

/// One end of a `RangeConstraint`.
int64_t read_bound(const Json& range, std::string_view end, int64_t unbounded) {
  const Json* bound = range.find(end);
  if (bound == nullptr) return unbounded;
  if (bound->kind() != Json::Kind::LargeInteger) return bound->integer();
  return bound->real() < 0 ? INT64_MIN : INT64_MAX;
}

bool is_symbol_name(std::string_view text) {
  return std::ranges::all_of(
      text, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; });
}

}  // namespace

SizeReader::SizeReader(const Json& program, Graph& graph)
    : program_(program), graph_(graph), ranges_(index_members(program["range_constraints"])) {}

Expression SizeReader::symbol(std::string_view name) {
  if (const auto known = symbols_.find(std::string(name)); known != symbols_.end()) {
    return Expression::symbol(known->second);
  }
  check_intact(!name.empty(), "a symbol has no name");
  Symbol symbol{printable(name), INT64_MIN, INT64_MAX};
  if (const auto range = ranges_.find(name); range != ranges_.end()) {
    symbol.min = read_bound(*range->second, "min_val", INT64_MIN);
    symbol.max = read_bound(*range->second, "max_val", INT64_MAX);
  }
  // Export traces as if every dynamic size were at least 2 and writes that down, but PyTorch runs
  // the result on sizes 0 and 1 as well.
  if (symbol.min == 2) symbol.min = 0;
  symbols_.emplace(name, graph_.symbols.size());
  lows_.push_back(symbol.min);
  highs_.push_back(symbol.max);
  graph_.symbols.push_back(std::move(symbol));
  return Expression::symbol(graph_.symbols.size() - 1);
}

Expression SizeReader::read(const Json& sym_int) {
  const Json& choice = sym_int.choice();
  if (choice.key() == "as_int") return Expression::constant(choice.integer());
  return Expression::parse(choice["expr_str"].text(),
                           [&](std::string_view name) { return symbol(name); });
}

Expression SizeReader::read_integer(const Json& sym_int) {
  Expression value = read(sym_int);
  // Export writes a lower bound of 0 for any integer, even for a negative example. Where the model
  // relies on the sign, a guard says so.
  if (const std::optional<size_t> index = value.as_symbol(); index && lows_[*index] == 0) {
    graph_.symbols[*index].min = INT64_MIN;
  }
  return value;
}

std::optional<uint32_t> SizeReader::read_formula(const Json& sym_int) {
  const Json& choice = sym_int.choice();
  if (choice.key() == "as_int") return std::nullopt;
  const auto entry = formulas_.emplace(choice["expr_str"].text(), graph_.formulas.size());
  if (entry.second) {
    try {
      graph_.formulas.push_back(read(sym_int));
    } catch (const Error&) {
      // It is no condition on a call: the nodes compute the size whether we understand it or not.
      graph_.formulas.push_back(Expression::unknown());
    }
  }
  return entry.first->second;
}

void SizeReader::read_ranges() {
  for (const Json& range : program_["range_constraints"]) {
    if (is_symbol_name(range.key())) continue;
    DerivedRange derived{
        Expression::parse(range.key(), [&](std::string_view name) { return symbol(name); }),
        read_bound(range, "min_val", INT64_MIN), read_bound(range, "max_val", INT64_MAX)};
    // As for a symbol, and as in PyTorch.
    if (derived.min <= 2) derived.min = INT64_MIN;
    // The values 0 and 1, which a symbol was granted, may give a size that is out of range.
    if (const auto symbols = derived.size.symbols(); symbols.size() == 1) {
      int64_t& low = lows_[symbols[0]];
      while (low >= 0 && low < 2 && evaluate_or(derived.size, lows_, INT64_MAX) < derived.min)
        ++low;
    }
    graph_.ranges.push_back(std::move(derived));
  }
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
  const std::optional<uint32_t> formula = read_formula(sym_int);
  return describe(formula ? graph_.formulas[*formula] : read(sym_int));
}

void SizeReader::read_guards() {
  const Json* guards = program_.find("guards_code");
  if (guards == nullptr || guards->size() == 0) return;
  InputPaths paths(graph_);
  for (const Json& guard : *guards) {
    const std::string text = printable(guard.text());
    try {
      const auto resolve = [&](std::string_view path) { return paths.resolve(path); };
      graph_.guards.push_back({text, Expression::parse(guard.text(), resolve)});
    } catch (const NotImplementedError& error) {
      fail<NotImplementedError>("the model was exported for inputs with ", text,
                                ", which cannot be checked: ", error.what(),
                                ". Export it with those sizes fixed");
    }
  }
}

}  // namespace at::inline mini::runtime::detail
