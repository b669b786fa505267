#include <algorithm>
#include <numeric>
#include <set>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

DimVector Recorded::strides_for(IntArrayRef actual_sizes) const {
  if (actual_sizes == sizes) return {strides};
  if (actual_sizes.size() != sizes.size()) return contiguous_strides(actual_sizes);
  // Dense, in the recorded order. No dynamic size of an example is 1, so ties do not matter.
  DimVector order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return strides[a] != strides[b] ? strides[a] < strides[b] : a > b;
  });
  DimVector result(sizes.size());
  int64_t stride = 1;
  for (const int64_t dim : order) {
    result[dim] = stride;
    stride = checked_mul(stride, std::max<int64_t>(actual_sizes[dim], 1));
  }
  return result;
}

std::string name_of_call(const Node& node) {
  if (node.op->id() == OpId::_missing) return *node.arguments[1].constant.get_if<std::string>();
  return str(node.op->schema().name_space, "::", node.op->schema().name);
}

std::vector<std::string> operator_names(const Graph& graph) {
  std::set<std::string> names;
  for (const Node& node : graph.nodes) {
    if (node.op != nullptr)
      names.insert(node.op->id() == OpId::_missing ? name_of_call(node) : qualified_name(*node.op));
  }
  return {names.begin(), names.end()};
}

}  // namespace at::inline mini::runtime::detail
