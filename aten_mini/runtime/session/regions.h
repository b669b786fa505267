#pragma once

#include <aten_mini/runtime/session/binder.h>
#include <aten_mini/runtime/session/program_impl.h>
#include <aten_mini/runtime/session/workspace.h>

namespace at::inline mini::runtime::detail {

/// A Session's runs of a graph that is cut. See Note [Regions].
class Regions final : Interpreter, Observer {
 public:
  /// All four must outlive it.
  Regions(const ProgramImpl& program, State& state, Workspace& workspace, Binder& binder);
  Regions(const Regions&) = delete;
  Regions& operator=(const Regions&) = delete;
  ~Regions() override;

  /// `sizes` are those for the inputs, and `observer` may be null. It appends the results, which
  /// may share memory with anything.
  void run(const ResultChecker& sizes, TensorList inputs, Observer* observer,
           std::vector<Tensor>& results);

  /// The steps of the last run.
  void add_to(Report& report) const;

 private:
  /// A part of the last run: a region, or else the one node.
  struct Visit {
    size_t node;
    std::shared_ptr<const Binding> binding;
    size_t first_step;
    /// The visit before it that began at this node too, or SIZE_MAX.
    size_t previous;
  };

  /// What is known of the runs that reached a node.
  struct Stop {
    Bindings bindings;
    /// Indexes `visits_`, unless it is from an earlier run.
    size_t last_visit = SIZE_MAX;
  };

  void provide(ValueId id) override;
  void before_step(size_t step) override;
  void after_step(size_t step) override;

  size_t advance(size_t index);
  size_t interpret(size_t index);
  const std::shared_ptr<Binding>& binding_at(size_t index);
  void run_region(Binding& binding);
  void take_output(const Region& region, const Region::Output& output);
  void note_visit(size_t index, const std::shared_ptr<Binding>& binding);
  const Storage& plain_weight(size_t index);
  bool writes_state(size_t begin, size_t end) const;
  void judge_state(size_t index);

  const ProgramImpl& program_;
  State& state_;
  bool has_state_ = has_state(graph_);
  Workspace& workspace_;
  Binder& binder_;
  /// By node.
  std::vector<Stop> stops_;
  /// By weight: those that have been read outside a plan.
  std::vector<StoredValue> weights_;
  /// Of the region that is running.
  Signature signature_;
  std::vector<Storage> output_storages_;

  // Of the last run.
  Observer* observer_ = nullptr;
  std::vector<Visit> visits_;
  size_t step_count_ = 0;
  size_t first_step_ = 0;
  size_t most_bytes_ = 0;
  /// The nodes before this one may have written.
  size_t begun_ = 0;
  bool is_observing_ = false;
};

}  // namespace at::inline mini::runtime::detail
