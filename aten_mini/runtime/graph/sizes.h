#pragma once

#include <aten_mini/runtime/graph/decode.h>

namespace at::inline mini::runtime::detail {

/// Reads the sizes of a program's inputs and outputs, with their symbols and guards, into a Graph.
class SizeReader {
 public:
  /// `program` is an `ExportedProgram`.
  SizeReader(const Json& program, Graph& graph);

  /// The `SymInt` of an input's size, and that of an integer input.
  Expression read(const Json& sym_int);
  Expression read_integer(const Json& sym_int);
  /// The index in `Graph::formulas` of a size that the nodes compute; nothing for a fixed one.
  std::optional<uint32_t> read_formula(const Json& sym_int);

  /// Once the inputs are there.
  void read_ranges();
  /// Once their structure is there too. A guard that it cannot read is an error.
  void read_guards();

  /// After `read_ranges`.
  Port::Size describe(const Expression& size) const;
  Port::Size describe_output(const Json& sym_int);

 private:
  Expression symbol(std::string_view name);

  const Json& program_;
  Graph& graph_;
  JsonIndex ranges_;
  std::unordered_map<std::string, size_t> symbols_;
  std::unordered_map<std::string_view, uint32_t> formulas_;
  /// The least and the greatest value of each symbol.
  std::vector<int64_t> lows_;
  std::vector<int64_t> highs_;
};

}  // namespace at::inline mini::runtime::detail
