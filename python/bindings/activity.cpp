#include <map>

#include <aten_mini/core/activity.h>

#include "module.h"

namespace at::inline mini::python {
namespace {

/// The scopes that Python has open on this thread, which it may end in any order.
std::map<size_t, ActivityScope>& open_scopes() {
  static thread_local std::map<size_t, ActivityScope> scopes;
  return scopes;
}

/// Returns the scope's number.
size_t begin_activity() {
  auto& scopes = open_scopes();
  return scopes.try_emplace(scopes.empty() ? 0 : scopes.rbegin()->first + 1).first->first;
}

nb::tuple end_activity(size_t number) {
  auto entry = open_scopes().extract(number);
  check(!entry.empty(), "this thread records no activity");
  const ActivityScope& scope = entry.mapped();
  const int64_t totals[] = {scope.allocations(), scope.allocated_bytes(), scope.peak_bytes()};
  const std::vector<ActivityScope::Kernel> kernels = scope.kernels();
  entry = {};
  nb::list names;
  for (const ActivityScope::Kernel& kernel : kernels) names.append(kernel.name);
  return nb::make_tuple(totals[0], totals[1], totals[2], names);
}

}  // namespace

void bind_activity(nb::module_& module) {
  module.def("_begin_activity", begin_activity);
  module.def("_end_activity", end_activity);
}

}  // namespace at::inline mini::python
