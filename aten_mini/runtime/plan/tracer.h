#pragma once

#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/shape_dependence.h>
#include <aten_mini/runtime/plan/script.h>
#include <aten_mini/runtime/plan/weight_store.h>

namespace at::inline mini::runtime::detail {

struct Plan;

/// Thrown when a node needs values that only a run has.
struct NeedsValues {
  std::string reason;
};

/// A new Meta tensor like a batch of images or of sequences, with the channels innermost.
Tensor with_channels_last(const Tensor& model);

/// An interpreter on Meta that turns the calls of its nodes into the steps of a trace.
class Tracer : public Interpreter {
 public:
  /// It is to run the nodes from `begin` to before `end`.
  Tracer(const Graph& graph, WeightStore& weights, size_t begin, size_t end, bool channels_last);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() override = default;

  /// Runs `work`, and notes the operators that it calls.
  void watch(FunctionRef<void()> work);
  /// Runs its nodes. If that raises, `next` is the one that did.
  void run_nodes();

  Trace trace;
  size_t next;

 protected:
  /// Gives a weight.
  void provide(ValueId id) override;

  void declare(const Storage& storage, Buffer::Role role, size_t index);
  /// A buffer that the trace does not own.
  Storage stand_in(size_t nbytes, Buffer::Role role, size_t index, bool is_mutated);
  Tensor on_meta(const Tensor& tensor);

  /// Whether an input of the plan may have other sizes, or be another number, in other runs.
  bool may_vary(ValueId id) const { return dependence_.values[id]; }
  void finish(Plan& plan);

  ScriptWriter script_;
  const size_t begin_;
  const size_t end_;

 private:
  void before_node(size_t index) override;
  void after_node(size_t /*index*/) override { script_.end_turn(); }
  void require(const Tensor& condition, const std::string& message) override;

  void intercept(const Operator& op, const void* const* arguments, UntypedResults& results);
  void finish_node();
  bool rearranges(const Step& step);
  bool wants_channels_last(const Operator& op, const Stack& arguments);
  void run_on_values(const Operator& op, Stack& stack);
  Tensor value_of(const Tensor& tensor, FunctionRef<void()> refuse);

  WeightStore& weights_;
  bool channels_last_;
  ShapeDependence dependence_;
  /// By the identity of a weight's own storage.
  std::unordered_map<const void*, Storage> weight_storages_;
  /// The node whose steps are being added, or the number of nodes.
  size_t node_;
  size_t finished_steps_ = 0;
  std::unordered_map<BufferId, std::vector<size_t>> writers_;
  size_t indexed_steps_ = 0;
};

}  // namespace at::inline mini::runtime::detail
