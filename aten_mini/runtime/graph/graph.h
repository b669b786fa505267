#pragma once

#include <set>

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/operator.h>
#include <aten_mini/runtime/archive/file.h>
#include <aten_mini/runtime/graph/expression.h>
#include <aten_mini/runtime/graph/literal.h>
#include <aten_mini/runtime/graph/port.h>

// Note [Recorded strides]
// A file's nodes assume the strides that PyTorch's results had, and ours may differ. Mostly that
// changes no value: where nothing is written afterwards, a `view` may as well be a `reshape`, and
// is read as one. Strides matter in two cases: a node such as `as_strided` spells them out, or
// memory is written after a node that shares it only under some strides. Then the tensor that owns
// the memory is given the recorded strides where it is made, and all its views follow; so an
// operator such as `contiguous` chooses between a view and a copy as it would in PyTorch, at any
// sizes. A node that always copied in PyTorch, and might not here, is made to copy if either side
// is written afterwards.

namespace at::inline mini::runtime::detail {

// Note [Blocks]
// The subgraphs of control flow lie among the other nodes, between markers, and name the same
// values. So a weight is a weight inside them too. A result of a block shares no memory.
//
//   If(condition)  ...  Else([results])  ...  EndIf([results]) -> results
//
//   Loop([initial], [sequences]) -> carried, items
//     ...  While(condition)  ...         only in a loop without sequences
//     Repeat([next], [rows])
//   EndLoop([carried], [sequences]) -> carried, stacks of the rows

class Archive;

/// Indexes `Graph::values`.
using ValueId = uint32_t;

/// A tensor's type and geometry when the model ran on the exported example.
struct Recorded {
  /// Undefined for a dtype that we lack.
  ScalarType dtype = ScalarType::Undefined;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  /// Such as "cuda:1". A run replaces every device, but a move between two stays a copy.
  std::string device;
  /// Whether a size or a stride differs from call to call.
  bool is_dynamic = false;
  /// If so, for each dimension the index of its size in `Graph::formulas`, unless that is fixed.
  std::vector<std::optional<uint32_t>> formulas;

  /// The strides that the graph assumes when the tensor has these sizes, of the recorded rank.
  AT_API DimVector strides_for(IntArrayRef actual_sizes) const;
};

/// A tensor or a number that is defined once: by an input, a weight or a node.
struct Value {
  enum class Origin : uint8_t { Node, Weight, Input };

  bool is_tensor = true;
  /// For a result: whether a later node or an output reads it.
  bool is_used = false;
  /// See Note [Recorded strides].
  bool needs_recorded_strides = false;
  /// Whether any node writes to its memory.
  bool is_written = false;
  /// Whether it is written, or a node spells out strides: so that its place in its storage matters.
  bool is_placed = false;
  /// Whether it is a weight that runs only read, or follows from such weights without side effects.
  /// It is then worked out wherever it is needed.
  bool is_fixed = false;
  /// Whether the elements of tensors decide its shape or, for a number, its value.
  bool depends_on_values = false;
  Origin origin = Origin::Node;
  /// Indexes the graph's nodes, weights or inputs.
  size_t source = 0;
  /// The argument of its node whose memory it may share; itself if the memory is new.
  ValueId base = 0;
  /// The last of its bases, which owns the memory; for weights that share theirs, the first.
  ValueId root = 0;
  /// Null for a number, and for a tensor that the file does not name.
  std::optional<Recorded> recorded;
  /// For a number: its value in the exported example, or at least one of its type.
  Scalar example = 1;
};

/// An argument of a node.
struct Operand {
  /// `Device` stands for the device that the graph runs on.
  enum class Kind : uint8_t { Constant, Value, List, Device };

  Kind kind = Kind::Constant;
  ValueId value = 0;
  IValue constant;
  /// Constants and values.
  std::vector<Operand> items;
};

struct Node {
  enum class Kind : uint8_t {
    /// `op`, with an argument for each of its schema's.
    Call,
    /// `function`.
    Arithmetic,
    /// Of a tensor and a dimension.
    Size,
    Stride,
    /// Of a tensor.
    Numel,
    StorageOffset,
    /// Of a number or a tensor, which must be true, and a message.
    Assert,
    /// See Note [Blocks].
    If,
    Else,
    EndIf,
    Loop,
    While,
    Repeat,
    EndLoop,
  };

  bool is_marker() const { return kind >= Kind::If; }

  /// Whether it writes to that argument of `op`. An operator with a training mode writes to an
  /// input only in that mode, which no node is in.
  bool writes(size_t position) const {
    const SchemaArgument& argument = op->schema().arguments[position];
    return argument.is_out() || (argument.is_written() && !op->schema().has_training_mode());
  }

  /// Of the file's node that it came from. Several may come from one.
  std::string name;
  Kind kind = Kind::Call;
  Function function = Function::Identity;
  /// See Note [Recorded strides].
  bool must_copy = false;
  /// Whether the module gave its first argument the result's geometry, as `t_` does.
  bool is_in_place_view = false;
  /// Whether it carries out, at the end, a write that the module made earlier.
  bool is_write_back = false;
  /// Whether it is a call whose results are all fixed.
  bool is_fixed = false;
  /// Whether an argument depends on values.
  bool depends_on_values = false;
  /// For a marker, the index of another of its block: an If has its Else, a Repeat and an EndLoop
  /// their Loop, and the others the last.
  size_t partner = 0;
  const Operator* op = nullptr;
  std::vector<Operand> arguments;
  /// A list of tensors counts as its items.
  std::vector<ValueId> results;
  /// What no later node or output needs.
  std::vector<ValueId> last_uses;
};

/// A parameter, buffer or constant. Weights that shared memory in PyTorch share a Storage.
struct Weight {
  /// Only a graph that is read leniently has any without.
  bool has_data() const { return range.size == tensor.storage().nbytes(); }

  std::string name;
  /// On Meta. A WeightStore has the bytes.
  Tensor tensor;
  /// Where those of its storage are, and in which file of a package.
  FileRange range;
  size_t file = 0;
  /// Whether a run may write to its storage, also one of another program of the package.
  bool is_mutated = false;
  /// If so, that storage's place in a State.
  size_t state_index = 0;
  ValueId value = 0;
  /// The nodes that read its elements are from the first to before the second.
  size_t first_reader = SIZE_MAX;
  size_t readers_end = 0;
};

struct Symbol {
  std::string name;
  /// Both ends are included.
  int64_t min = 0;
  int64_t max = 0;
};

/// The exported range of a size that is derived from symbols, such as `2*s0`.
struct DerivedRange {
  Expression size;
  /// Both ends are included.
  int64_t min = 0;
  int64_t max = 0;
};

/// What the graph knows of an input beyond its Port.
struct Input {
  ValueId value = 0;
  /// Whether the model wrote to it in the exported example.
  bool is_mutated = false;
  /// Whether it does at any sizes: `x.t().contiguous()` is a view of an `x` that has one row.
  bool may_be_mutated = false;
  /// One for each dimension; for an integer, one that stands for its value.
  std::vector<Expression> sizes;
  /// Their values in the exported example.
  std::vector<int64_t> example;
};

/// A condition on the inputs' sizes that the traced code relied on.
struct Guard {
  std::string text;
  /// Its symbols number the `Input::sizes` of all inputs in turn.
  Expression condition;
};

/// The nested containers in which Python passes the inputs or gets the outputs.
struct Structure {
  bool is_dict() const { return type.ends_with("dict") || type.ends_with("Dict"); }

  /// Such as "builtins.tuple"; empty for a leaf.
  std::string type;
  /// The keys or field names of the children, all different, if the container has any.
  std::optional<std::vector<Literal>> keys;
  std::vector<Structure> children;
  /// The names of a dataclass's fields that were None. They have no children.
  std::vector<Literal> none_fields;
  /// What else the container's class says of it.
  Literal context;
  /// A leaf is the input or output of this index, or else `constant`.
  std::optional<size_t> port;
  Literal constant;
};

/// An exported program. Names from the file are safe to print, but for those in a Structure.
struct Graph {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  /// One for each of `inputs`, and of `outputs`.
  std::vector<Input> input_details;
  std::vector<ValueId> output_values;
  std::vector<Weight> weights;

  std::vector<Value> values;
  /// The mutations that a functional graph's signature declares are `copy_` nodes at the end.
  std::vector<Node> nodes;
  std::vector<Symbol> symbols;
  std::vector<DerivedRange> ranges;
  std::vector<Guard> guards;
  /// The dynamic sizes of the values, each once.
  std::vector<Expression> formulas;

  /// Two children: the positional and the keyword arguments.
  Structure arguments;
  /// One for each positional argument.
  std::vector<std::string> argument_names;
  Structure result;
};

/// Reads and checks what `torch.export.save` wrote, but for the weights' bytes. Raises
/// NotImplementedError, with all that is missing, for a model that we cannot run. The weights named
/// in `state` count as mutated. See `Options::only_describes` for `is_lenient`.
Graph read_graph(Archive& archive, const std::set<std::string>& state, bool is_lenient);

/// Such as "aten::add"; for a `_missing` node, that of the operator which it stands for.
std::string name_of_call(const Node& node);

/// The operators that the nodes call, sorted, such as "aten::add.Tensor".
AT_API std::vector<std::string> operator_names(const Graph& graph);

using Symbols = at::detail::PooledVector<std::optional<int64_t>>;

/// Raises unless the graph takes inputs of these dtypes and shapes, and returns the value of each
/// symbol that they determine. Tensors may be on any device; a number is a 0-dim CPU tensor.
AT_API Symbols check_inputs(const Graph& graph, TensorList inputs);

}  // namespace at::inline mini::runtime::detail
