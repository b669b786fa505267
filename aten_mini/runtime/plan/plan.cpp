#include <aten_mini/runtime/plan/plan.h>

namespace at::inline mini::runtime::detail {

ArenaLayout::ArenaLayout(const Trace& trace, IntArrayRef scratch_bytes) {
  const std::vector<Uses> uses = find_uses(trace);
  for (BufferId id = 0; id < uses.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role != Buffer::Role::Temporary || uses[id].all.empty() ||
        buffer.storage.nbytes() == 0) {
      continue;
    }
    blocks.push_back({.nbytes = aligned_size(buffer.storage.nbytes()),
                      .first = static_cast<int64_t>(uses[id].first()),
                      .last = static_cast<int64_t>(uses[id].last())});
    owners.push_back(id);
  }
  for (int64_t step = 0; step < std::ssize(scratch_bytes); ++step) {
    if (scratch_bytes[step] == 0) continue;
    blocks.push_back(
        {.nbytes = scratch_bytes[step], .first = step, .last = step, .is_scratch = true});
    owners.push_back(0);
  }
  size = place_blocks(blocks);
}

}  // namespace at::inline mini::runtime::detail
