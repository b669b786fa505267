#pragma once

#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/plan/signature.h>
#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

// Note [Regions]
// A graph is cut where a size, a number or a branch depends on the elements of tensors. The
// interpreter then leads the run, and hands each stretch of nodes between two cuts to a plan of its
// own, which is made when a run first reaches it and is optimised as a whole graph is.
//
// A region does to the interpreter's values what its nodes would do. Its results keep their strides
// and share what they would share, so a write in a later region reaches all that it should.
//
// Binding a step to new sizes costs more than interpreting it. So a node that reads what depends on
// values is interpreted, unless it is a layer or follows one, where packed weights pay for it.

/// The nodes that a plan covers. See Note [Regions].
struct Region {
  struct Output {
    ValueId id;
    /// A number, or a Meta tensor in one of the trace's buffers.
    IValue value;
    /// Of the number; of the tensor.
    Size bits = {};
    Size shift = {};
    /// Of a tensor's buffer: an Input, an Output or a Weight.
    Buffer::Role role = Buffer::Role::Input;
    size_t index = 0;
  };

  /// Gives `signature` the words of the inputs that `values` holds.
  void describe(const Graph& graph, const Interpreter& values, Signature& signature) const;
  /// Adds those of one input, and returns the first input in its buffer.
  size_t describe(const Graph& graph, const Interpreter& values, size_t index,
                  Signature& signature) const;

  size_t begin = 0;
  /// It is `begin` if that node has to be interpreted.
  size_t end = 0;
  /// A tensor that is not placed starts its buffer, wherever it lies in its own storage.
  std::vector<ValueId> inputs;
  std::vector<Output> outputs;
  /// The inputs that no later node needs.
  std::vector<ValueId> last_uses;
};

/// Whether a region may start at this node.
bool may_start_region(const Graph& graph, const Node& node);

/// The end of the longest region that could start at `begin`, if none of its nodes needs values.
size_t furthest_end(const Graph& graph, size_t begin);

}  // namespace at::inline mini::runtime::detail
