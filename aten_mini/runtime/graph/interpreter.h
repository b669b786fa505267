#pragma once

#include <aten_mini/runtime/graph/graph.h>

namespace at::inline mini::runtime::detail {

/// How a caller follows and steers `interpret`.
class AT_API Hooks {
 public:
  Hooks() = default;
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  virtual ~Hooks() = default;

  /// `index` is into `Graph::nodes`.
  virtual void before_node(size_t /*index*/) {}

  /// The run must fail with `message` unless the one element of `condition` is nonzero. By default
  /// it is read at once, with `_local_scalar_dense`.
  virtual void require(const Tensor& condition, const std::string& message);

  /// Replaces every device that the file names, and is given to factories that name none.
  Device device = kCPU;
};

/// Checks `inputs`, runs the nodes one by one through the dispatcher, and returns a tensor for each
/// of `graph.outputs`, which may share memory with the inputs, the weights and each other.
///
/// Inputs may have any strides. `weights` stand for `graph.weights`, and have their strides. Those
/// of both that may be mutated are written in place. Numbers, in and out, are 0-dim CPU
/// tensors whatever `hooks.device` is. An Error names its node.
AT_API std::vector<Tensor> interpret(const Graph& graph, TensorList inputs, TensorList weights,
                                     Hooks& hooks);

}  // namespace at::inline mini::runtime::detail
