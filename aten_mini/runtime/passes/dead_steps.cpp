#include <algorithm>

#include <aten_mini/runtime/passes/passes.h>

namespace at::inline mini::runtime::detail {

void drop_dead_steps(Trace& trace) {
  std::vector<bool> is_needed;
  is_needed.reserve(trace.buffers.size());
  for (const Buffer& buffer : trace.buffers)
    is_needed.push_back(buffer.role != Buffer::Role::Temporary);
  std::vector<Step> steps = trace.take_steps();
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (!step->can_fail && !step->is_random &&
        std::none_of(step->writes.begin(), step->writes.end(),
                     [&](BufferId id) { return is_needed[id]; })) {
      continue;
    }
    for (const BufferId id : step->reads) is_needed[id] = true;
    trace.steps.push_back(std::move(*step));
  }
  std::reverse(trace.steps.begin(), trace.steps.end());
}

}  // namespace at::inline mini::runtime::detail
