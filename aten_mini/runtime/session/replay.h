#pragma once

#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

/// Finds out whether a plan holds for other inputs than it was made for, and its words there. It
/// keeps its memory from call to call. See Note [Sizes as words].
class Replay final : public Interpreter {
 public:
  explicit Replay(const Graph& graph) : Interpreter(graph, kMeta) {}

  /// Null if the plan does not hold, or a node refuses these inputs. Else it points at word 0,
  /// until the next call. `checker` must be that of the run.
  const int64_t* run(const Plan& plan, const Signature& inputs);

 private:
  void provide(ValueId id) override;
  void after_node(size_t index) override;
  void require(const Tensor& condition, const std::string& message) override;

  bool take(const Script::Passage& passage, IntArrayRef words);
  bool play(const Script::Turn& turn);
  void give(const Script::Argument& argument);
  void intercept(const Operator& op, const void* const* given, UntypedResults& results);
  void call_structured(const Operator& op, const void** arguments, UntypedResults& results);
  void note_results(ArrayRef<ValueId> results);

  const SizeTape* tape_ = nullptr;
  std::vector<int64_t> memory_;
  int64_t* words_ = nullptr;
  const Script::Turn* turn_ = nullptr;
  Transcript transcript_;
};

}  // namespace at::inline mini::runtime::detail
