#pragma once

#include <aten_mini/runtime/graph/decode.h>

namespace at::inline mini::runtime::detail {

/// Reads the sizes of a program's inputs and outputs, with their symbols and guards, into a Graph.
class SizeReader {
 public:
  /// `program` is an `ExportedProgram`.
  SizeReader(const Json& program, Graph& graph);

  /// A `SymInt`.
  Expression read(const Json& sym_int);
  Port::Size describe(const Expression& size) const;
  /// The same for an output, whose size the nodes compute: we need not understand it.
  Port::Size describe_output(const Json& sym_int);

  /// Once the inputs and their structure are there. Warns of a guard that it cannot read.
  void read_guards();

 private:
  Expression symbol(std::string_view name);

  const Json& program_;
  Graph& graph_;
  JsonIndex ranges_;
  std::unordered_map<std::string, size_t> symbols_;
  /// The least and the greatest value of each symbol.
  std::vector<int64_t> lows_;
  std::vector<int64_t> highs_;
};

}  // namespace at::inline mini::runtime::detail
