#pragma once

#include <unordered_map>

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// Finds what a guard means by a Python path such as `L['batch'].ids.size()[0]`.
class InputPaths {
 public:
  /// Once the inputs and their structure are there.
  explicit InputPaths(const Graph& graph);

  /// A symbol as Guard numbers them, a constant, or an unknown for what describes a layout. Raises
  /// NotImplementedError for anything else.
  Expression resolve(std::string_view path);

 private:
  using Steps = ArrayRef<std::string_view>;

  const Structure* find_child(const Structure& container, std::string_view step);
  const Structure* find_argument(std::string_view step) const;
  std::optional<Expression> follow(const Structure* structure, Steps steps);
  std::optional<Expression> follow_by_name(Steps steps) const;
  std::optional<Expression> measure(size_t input, Steps steps) const;

  const Graph& graph_;
  /// For each input, the symbol of its first size.
  std::vector<size_t> first_symbols_;
  /// Constants among them.
  std::vector<const Structure*> leaves_;
  /// By the fingerprint of the name.
  std::unordered_map<std::string, const Structure*> arguments_;
  /// By the letters and digits of the name; null where several have the same.
  std::unordered_map<std::string, std::optional<size_t>> inputs_;
  /// By the fingerprint of the key, for each container that a path has entered.
  std::unordered_map<const Structure*, std::unordered_map<std::string, size_t>> children_;
};

}  // namespace at::inline mini::runtime::detail
