#include <algorithm>
#include <numeric>

#include <aten_mini/core/geometry.h>
#include <aten_mini/runtime/plan/layout.h>

namespace at::inline mini::runtime::detail {

ArenaLayout::ArenaLayout(const Trace& trace) : heights_(trace.steps.size()) {
  const std::vector<Uses> uses = find_uses(trace);
  for (BufferId id = 0; id < uses.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role != Buffer::Role::Temporary || uses[id].all.empty() ||
        buffer.storage.nbytes() == 0) {
      continue;
    }
    blocks_.push_back({.nbytes = aligned_size(buffer.storage.nbytes()),
                       .first = static_cast<int64_t>(uses[id].first()),
                       .last = static_cast<int64_t>(uses[id].last())});
    owners_.push_back(id);
  }
  order_.resize(blocks_.size());
  std::iota(order_.begin(), order_.end(), 0);
  place();
}

void ArenaLayout::place() {
  judged_bytes_ = nbytes_ = place_blocks(blocks_).nbytes;
  std::ranges::stable_sort(order_, {}, [&](uint32_t index) { return blocks_[index].offset; });
}

void ArenaLayout::resize(ArrayRef<Storage> storages) {
  std::ranges::fill(heights_, 0);
  nbytes_ = 0;
  for (const uint32_t index : order_) {
    Report::Block& block = blocks_[index];
    block.nbytes = aligned_size(storages[owners_[index]].nbytes());
    const auto first = heights_.begin() + block.first;
    const auto end = heights_.begin() + block.last + 1;
    block.offset = *std::max_element(first, end);
    std::fill(first, end, checked_add(block.offset, block.nbytes));
    nbytes_ = std::max(nbytes_, *first);
  }
  if (nbytes_ / 3 <= judged_bytes_ / 2) return;
  judged_bytes_ = nbytes_;
  if (nbytes_ - peak_live_bytes(blocks_) > nbytes_ / 16) place();
}

}  // namespace at::inline mini::runtime::detail
