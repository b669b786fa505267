#include <aten_mini/core/interrupter.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/session/unplanned.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Shows an observer the nodes, and keeps count of them.
class ObservedNodes : public Hooks {
 public:
  explicit ObservedNodes(Observer* observer) : observer_(observer) {}

  void before_node(size_t index) override {
    finish();
    at::detail::poll_interrupter();
    if (observer_ != nullptr) observer_->before_step(index);
    begun = index + 1;
  }

  void finish() {
    if (std::exchange(done, begun) < begun && observer_ != nullptr) observer_->after_step(done - 1);
  }

  /// The nodes before `done` have ended, and those before `begun` may have written.
  size_t done = 0;
  size_t begun = 0;

 private:
  Observer* observer_;
};

bool writes_state(const Graph& graph, ArrayRef<Node> nodes) {
  std::vector<bool> is_state(graph.values.size());
  for (const Weight& weight : graph.weights) is_state[weight.value] = weight.is_mutated;
  bool writes = false;
  for (const Node& node : nodes) {
    for (size_t i = 0; node.op != nullptr && i < node.arguments.size(); ++i) {
      if (!node.writes(i)) continue;
      for_each_value(node.arguments[i],
                     [&](ValueId id) { writes |= is_state[graph.values[id].root]; });
    }
  }
  return writes;
}

}  // namespace

std::vector<Tensor> run_node_by_node(const Graph& graph, ArrayRef<StoredValue> weights,
                                     State& state, TensorList inputs, Observer* observer) {
  std::vector<Tensor> tensors;
  tensors.reserve(weights.size());
  for (const Weight& weight : graph.weights) {
    const Storage& storage =
        weight.is_mutated ? state.storage_of(weight) : *weights[tensors.size()];
    tensors.push_back(placed_in(storage, weight.tensor));
  }
  const TracerGuard untraced(false);
  ObservedNodes hooks(observer);
  try {
    std::vector<Tensor> results = interpret(graph, inputs, tensors, hooks);
    hooks.finish();
    return results;
  } catch (...) {
    if (state.is_empty() || (hooks.begun > hooks.done && is_models_own_failure())) throw;
    const ArrayRef<Node> nodes = graph.nodes;
    state.is_half_written = true;  // which stands if there is no memory to find out
    state.is_half_written = writes_state(graph, nodes.slice(0, hooks.begun)) &&
                            writes_state(graph, nodes.slice(hooks.done));
    throw;
  }
}

}  // namespace at::inline mini::runtime::detail
