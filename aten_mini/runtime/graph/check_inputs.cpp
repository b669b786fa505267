#include <algorithm>
#include <unordered_map>

#include <aten_mini/core/error.h>
#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {
namespace {

using at::detail::PooledVector;

/// One dimension of an input, or the value of an integer one.
struct Extent {
  const Port* port;
  size_t dim;
  const Expression* expected;
  int64_t actual;

  std::string place() const {
    return port->kind == Port::Kind::Number ? str("input ", port->name)
                                            : str("dimension ", dim, " of input ", port->name);
  }
};

std::string shape_of(const Port& port) {
  std::string text;
  for (const Port::Size& size : port.sizes) text += (text.empty() ? "" : ", ") + size.text;
  return "[" + text + "]";
}

void check_count(const Graph& graph, size_t count) {
  if (count == graph.inputs.size()) return;
  std::string names;
  for (const Port& port : graph.inputs) names += (names.empty() ? "" : ", ") + port.name;
  fail<TypeError>("the model takes ", graph.inputs.size(), " inputs (", names, "), got ", count);
}

void check_type(const Port& port, const Tensor& input) {
  check<TypeError>(input.defined(), "input ", port.name, " is an undefined tensor");
  check<TypeError>(input.dtype() == port.dtype, "input ", port.name, " must have dtype ",
                   port.dtype, ", got ", input.dtype(), ". Convert it first");
  if (input.sizes().size() != port.sizes.size()) {
    fail<ValueError>("input ", port.name, " must have shape ", shape_of(port), ", got ",
                     input.sizes());
  }
  check<TypeError>(port.kind == Port::Kind::Tensor || input.is_cpu(), "input ", port.name,
                   " is a number, so it must be on the CPU, got ", input.device());
}

/// A guard that raises, such as one that divides by an empty size, does not hold. One that only a
/// layout could break does.
bool holds(const Guard& guard, ArrayRef<Extent> extents) try {
  const std::optional<Scalar> value = guard.condition.evaluate_partly(
      [&](size_t index) { return std::optional(extents[index].actual); });
  return !value || value->toBool();
} catch (const Error&) {
  return false;
}

/// Works the symbols out from the inputs' sizes.
class Solver {
 public:
  explicit Solver(const Graph& graph)
      : graph_(graph), values_(graph.symbols.size()), sources_(graph.symbols.size()) {}

  std::optional<int64_t> value_of(size_t symbol) const {
    return sources_[symbol] != nullptr ? std::optional(values_[symbol]) : std::nullopt;
  }

  bool is_done() const { return std::ranges::count(sources_, nullptr) == 0; }

  /// Takes the value of a symbol from `extent`, if just one that it mentions is still unknown, and
  /// says whether it did. Export allows only `a*symbol + b` there; `verify` refuses what does not
  /// come out.
  bool solve(const Extent& extent) {
    PooledVector<size_t> unknown = extent.expected->symbols();
    std::erase_if(unknown, [&](size_t symbol) { return sources_[symbol] != nullptr; });
    if (unknown.size() != 1) return false;
    const size_t symbol = unknown[0];
    const auto at = [&](int64_t value) {
      values_[symbol] = value;
      return extent.expected->evaluate(values_);
    };
    const Scalar base = at(0);
    const Scalar slope = calculate(Function::Sub, {at(1), base});
    if (!slope.toBool()) return false;
    const Scalar rise = calculate(Function::Sub, {extent.actual, base});
    values_[symbol] = calculate(Function::FloorDiv, {rise, slope}).toLong();
    sources_[symbol] = &extent;
    return true;
  }

  void verify(const Extent& extent) {
    const PooledVector<size_t> symbols = extent.expected->symbols();
    for (const size_t symbol : symbols) {
      if (sources_[symbol] != nullptr) continue;
      // No input tells its symbols apart, so it may be anything, but only one thing.
      const Extent& first = *unsolved_.emplace(text_of(extent), &extent).first->second;
      check<ValueError>(first.actual == extent.actual, extent.place(), " must be ", first.actual,
                        ", as ", first.place(), " is, got ", extent.actual);
      return;
    }
    const int64_t expected = extent.expected->evaluate(values_).toLong();
    if (expected != extent.actual) fail_mismatch(extent, expected, symbols);
    for (const size_t symbol : symbols) {
      if (sources_[symbol] == &extent) check_range(extent, symbol);
    }
  }

  void verify(const DerivedRange& range, ArrayRef<Extent> extents) const {
    const std::optional<Scalar> value =
        range.size.evaluate_partly([&](size_t symbol) { return value_of(symbol); });
    const auto is_inside = [&](int64_t size) { return size >= range.min && size <= range.max; };
    const auto bound = [&](int64_t size) {
      return size < range.min ? str("at least ", range.min) : str("at most ", range.max);
    };
    if (value && is_inside(value->toLong())) return;
    constexpr const char* kRemedy = ". For other sizes, export the model with a wider Dim";
    const std::string text = text_of(range.size);
    for (const Extent& extent : extents) {
      if (is_inside(extent.actual) || text_of(extent) != text) continue;
      fail<ValueError>(extent.place(), " must be ", bound(extent.actual), ", got ", extent.actual,
                       kRemedy);
    }
    if (!value) return;
    fail<ValueError>("the inputs' size ", text, " must be ", bound(value->toLong()), ", got ",
                     value->toLong(), kRemedy);
  }

 private:
  std::string text_of(const Expression& size) const {
    return size.format([&](size_t symbol) { return graph_.symbols[symbol].name; });
  }
  std::string text_of(const Extent& extent) const { return text_of(*extent.expected); }

  [[noreturn]] void fail_mismatch(const Extent& extent, int64_t expected,
                                  ArrayRef<size_t> symbols) const {
    if (symbols.empty()) {
      fail<ValueError>(extent.place(), " must be ", expected, ", got ", extent.actual,
                       ". It was exported with shape ", shape_of(*extent.port),
                       "; for other sizes, export it with dynamic_shapes");
    }
    const Extent& source = *sources_[symbols[0]];
    if (&source == &extent) {
      fail<ValueError>(extent.place(), " must be of the form ", text_of(extent), ", got ",
                       extent.actual);
    }
    fail<ValueError>(extent.place(), " must be ", text_of(extent), " = ", expected, ", since ",
                     source.place(), " is ", text_of(source), " = ", source.actual, ", got ",
                     extent.actual);
  }

  void check_range(const Extent& extent, size_t index) const {
    const Symbol& symbol = graph_.symbols[index];
    const int64_t value = values_[index];
    if (value >= symbol.min && value <= symbol.max) return;
    const std::string bound =
        value < symbol.min ? str("at least ", symbol.min) : str("at most ", symbol.max);
    const std::string form =
        extent.expected->as_symbol() ? "" : str(text_of(extent), " with ", symbol.name, " ");
    fail<ValueError>(extent.place(), " must be ", form, bound, ", got ", extent.actual,
                     ". For other sizes, export the model with a wider Dim");
  }

  const Graph& graph_;
  PooledVector<int64_t> values_;
  /// What gave each symbol its value; null while it is unknown.
  PooledVector<const Extent*> sources_;
  std::unordered_map<std::string, const Extent*> unsolved_;
};

}  // namespace

Symbols check_inputs(const Graph& graph, TensorList inputs) {
  check_count(graph, inputs.size());
  PooledVector<Extent> extents;
  extents.reserve(4 * inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Port& port = graph.inputs[i];
    check_type(port, inputs[i]);
    const std::vector<Expression>& sizes = graph.input_details[i].sizes;
    for (size_t d = 0; d < sizes.size(); ++d) {
      const int64_t actual = port.kind == Port::Kind::Number ? *inputs[i].const_data_ptr<int64_t>()
                                                             : inputs[i].sizes()[d];
      extents.push_back({&port, d, &sizes[d], actual});
    }
  }

  Solver solver(graph);
  for (const Extent& extent : extents) {
    if (extent.expected->as_symbol()) solver.solve(extent);
  }
  for (bool has_solved = true; has_solved && !solver.is_done();) {
    has_solved = false;
    for (const Extent& extent : extents) has_solved |= solver.solve(extent);
  }
  for (const Extent& extent : extents) solver.verify(extent);
  for (const DerivedRange& range : graph.ranges) solver.verify(range, extents);
  for (const Guard& guard : graph.guards) {
    check<ValueError>(holds(guard, extents), "the model was exported for inputs with ", guard.text,
                      ", which these do not meet. Export it with an example like them");
  }
  Symbols values(graph.symbols.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = solver.value_of(i);
  return values;
}

}  // namespace at::inline mini::runtime::detail
