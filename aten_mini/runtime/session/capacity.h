#pragma once

#include <aten_mini/runtime/plan/folding.h>
#include <aten_mini/runtime/session/program_impl.h>

namespace at::inline mini::runtime::detail {

/// Works out what a process will hold for a model, from plans whose constants are not folded.
class Capacity {
 public:
  explicit Capacity(const ProgramImpl& program) : program_(program) {}

  void add(const Plan& plan);
  /// Sets the bytes that are held, those of the state and the estimates.
  void fill(Report& report) const;

 private:
  const ProgramImpl& program_;
  Footprint footprint_;
  int64_t scratch_bytes_ = 0;
};

/// The bytes of one copy of the buffers that runs write to.
int64_t state_bytes(const Holdings& holdings);

/// About those of the graph, of a plan with this many steps, and of the library's code.
int64_t program_bytes(const Graph& graph, size_t steps);

}  // namespace at::inline mini::runtime::detail
