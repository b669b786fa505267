#pragma once

#include <aten_mini/runtime/graph/result_checker.h>

namespace at::inline mini::runtime::detail {

/// Runs the nodes of a graph one by one, through the dispatcher. It can serve one run after
/// another.
class Interpreter {
 public:
  /// `device` replaces every one that the file names, and is given to factories that name none.
  Interpreter(const Graph& graph, Device device);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  virtual ~Interpreter() = default;

  /// Takes checked inputs, of any strides. Those that may be mutated are written in place. Numbers,
  /// in and out, are 0-dim CPU tensors on any device.
  void take_inputs(TensorList inputs);
  /// Runs a node and returns the index of the next. Markers need data. An Error names the node.
  size_t run_node(size_t index);
  /// One of the graph's outputs. It may share memory with the inputs, the weights and the others.
  Tensor output(size_t index);
  /// Lets go of all values.
  void clear();

  /// What a value holds now: None before its node has run, and after its last use.
  const IValue& operator[](ValueId id) const { return values_[id]; }
  /// How much further into its storage a tensor starts than it did in PyTorch.
  int64_t shift_of(ValueId id) const { return shifts_[id]; }

  ResultChecker checker;

 protected:
  /// Gives a value that a node needs and that no node gave: a weight, or one from before the first
  /// node that was run.
  virtual void provide(ValueId id) = 0;
  /// Before each node, also one that is run again because it is fixed.
  virtual void before_node(size_t /*index*/) {}
  /// After each node but a marker, while its arguments and results are still there.
  virtual void after_node(size_t /*index*/) {}
  /// The run must fail with `message` unless the one element of `condition` is nonzero. By default
  /// it is read at once.
  virtual void require(const Tensor& condition, const std::string& message);

  void take_input(size_t index, const Tensor& given);
  /// Whether an input that may be written has been copied, to give it the recorded strides.
  bool has_stand_ins() const { return !stand_ins_.empty(); }
  void set(ValueId id, IValue value, int64_t shift = 0);
  /// Sets a tensor, and works out its shift.
  void place(ValueId id, Tensor tensor);
  /// To be called after a write to `tensor`, in case it stands in for an input.
  void write_back(const Tensor& tensor) const;

  const Graph& graph_;

 private:
  /// A loop that is under way.
  struct Round {
    int64_t index;
    int64_t count;
  };

  void fetch(ValueId id);
  void release(const Node& node);
  Tensor conform(ValueId id, const Tensor& tensor) const;
  bool shares_memory(ValueId id, const Tensor& tensor) const;
  void take_result(const Node& node, ValueId id, Tensor result);
  void run_call(const Node& node);
  Scalar evaluate(const Node& node);
  void run_assertion(const Node& node);

  // In control_flow.cpp. See Note [Blocks].
  size_t run_marker(size_t index);
  bool is_true(const Operand& condition) const;
  void gather(const Operand& list);
  void hand_over(const Node& to);
  void begin_loop(const Node& loop);
  void take_items(const Node& loop);
  void stack_rows(const Node& repeat, const Node& end);
  size_t repeat(size_t index);

  Device device_;
  std::vector<IValue> values_;
  std::vector<int64_t> shifts_;
  /// Each input that may be written and has not the recorded strides, with a copy that has.
  std::vector<std::pair<Tensor, Tensor>> stand_ins_;
  std::vector<Round> rounds_;
  /// These keep their memory from node to node.
  Stack stack_;
  std::vector<Scalar> numbers_;
};

}  // namespace at::inline mini::runtime::detail
