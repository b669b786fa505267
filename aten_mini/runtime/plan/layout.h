#pragma once

#include <aten_mini/runtime/plan/arena.h>
#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// Where a plan's Temporary buffers lie in an arena.
class ArenaLayout {
 public:
  explicit ArenaLayout(const Trace& trace);

  /// Gives each buffer the size of its storage here. The blocks keep their order in memory, which
  /// is quick and allocates nothing, unless that leaves much waste in an arena larger than before.
  void resize(ArrayRef<Storage> storages);

  const std::vector<Report::Block>& blocks() const { return blocks_; }
  BufferId owner_of(size_t block) const { return owners_[block]; }
  int64_t nbytes() const { return nbytes_; }

 private:
  void place();

  std::vector<Report::Block> blocks_;
  std::vector<BufferId> owners_;
  /// Indexes `blocks_`, from the lowest in memory.
  std::vector<uint32_t> order_;
  /// For each step, while the blocks are stacked.
  std::vector<int64_t> heights_;
  int64_t nbytes_ = 0;
  /// What it was when the order was last judged.
  int64_t judged_bytes_ = 0;
};

}  // namespace at::inline mini::runtime::detail
