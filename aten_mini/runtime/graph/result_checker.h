#pragma once

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// Holds the results of one run to the dtypes and shapes that the file declares.
///
/// Export works shapes out as if no dynamic size were 0 or 1. In a run that has such a size they
/// may rightly differ, as after `squeeze()`, so only dtypes are compared there.
class ResultChecker {
 public:
  /// Starts a run on these inputs, and raises as `check_inputs` does.
  void expect_inputs(const Graph& graph, TensorList inputs);

  void check_result(const Recorded& declared, const Tensor& result);

  /// Nothing for a size that depends on the values of tensors.
  std::optional<int64_t> expected_size(const Recorded& declared, size_t dim) const;

 private:
  /// For each of `Graph::formulas`.
  std::vector<std::optional<int64_t>> sizes_;
  bool has_small_size_ = false;
};

}  // namespace at::inline mini::runtime::detail
