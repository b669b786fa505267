#include <optional>

#include <aten_mini/core/activity.h>

#include "module.h"

// Python may leave its `with` blocks in any order, while scopes must nest. So a thread has at most
// one scope, and each block takes the difference of two readings of it.

namespace at::inline mini::python {
namespace {

struct Recorder {
  std::optional<ActivityScope> scope;
  size_t users = 0;
};

Recorder& recorder_of_this_thread() {
  static thread_local Recorder recorder;
  return recorder;
}

/// Returns the counts of allocations, bytes and kernels so far.
nb::tuple begin_activity() {
  Recorder& recorder = recorder_of_this_thread();
  if (recorder.users++ == 0) recorder.scope.emplace();
  const ActivityScope& scope = *recorder.scope;
  return nb::make_tuple(scope.allocations(), scope.allocated_bytes(), scope.kernels().size());
}

/// Returns the counts of allocations and bytes so far, and the kernels from `first_kernel` on.
nb::tuple end_activity(size_t first_kernel) {
  Recorder& recorder = recorder_of_this_thread();
  check(recorder.users > 0, "this thread records no activity");
  const int64_t allocations = recorder.scope->allocations();
  const int64_t bytes = recorder.scope->allocated_bytes();
  const std::vector<ActivityScope::Kernel> kernels = recorder.scope->kernels();
  if (--recorder.users == 0) recorder.scope.reset();
  nb::list names;
  for (size_t i = first_kernel; i < kernels.size(); ++i) names.append(kernels[i].name);
  return nb::make_tuple(allocations, bytes, names);
}

}  // namespace

void bind_activity(nb::module_& module) {
  module.def("_begin_activity", begin_activity);
  module.def("_end_activity", end_activity);
}

}  // namespace at::inline mini::python
