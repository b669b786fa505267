#include <utility>

#include <aten_mini/core/check.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/process_lock.h>
#include <aten_mini/core/reclaimable_block.h>

namespace at::inline mini::detail {
namespace {

constinit ReclaimableBlock* first_reclaimable = nullptr;

}  // namespace

ReclaimableBlock::ReclaimableBlock() : link_(&first_reclaimable) {
  const ProcessLock lock;
  next_ = std::exchange(first_reclaimable, this);
  if (next_ != nullptr) next_->link_ = &next_;
}

ReclaimableBlock::~ReclaimableBlock() {
  {
    const ProcessLock lock;
    *link_ = next_;
    if (next_ != nullptr) next_->link_ = link_;
  }
  free();
}

void ReclaimableBlock::reserve(size_t nbytes) {
  if (nbytes <= nbytes_) return;
  const size_t rounded = nbytes > page_bytes() ? whole_pages(nbytes) : nbytes;
  void* grown = grow_block(data_, nbytes_, rounded);
  if (grown == nullptr) {
    free();
    grown = allocate_for_filling(rounded, allocate_block);
  }
  data_ = static_cast<char*>(grown);
  nbytes_ = rounded;
}

void ReclaimableBlock::discard_from(size_t offset) const {
  if (offset < nbytes_) discard_pages(data_ + offset, nbytes_ - offset);
}

void ReclaimableBlock::reclaim_all() noexcept {
  const ProcessLock lock;
  for (ReclaimableBlock* block = first_reclaimable; block != nullptr; block = block->next_) {
    if (block->is_held_.exchange(true, std::memory_order_acquire)) continue;
    block->free();
    block->is_held_.store(false, std::memory_order_release);
  }
}

void ReclaimableBlock::wait_for_reclaimer() {
  const ProcessLock lock;
  check(!is_held_.exchange(true, std::memory_order_acquire),
        "a Session cannot run in the middle of its own run");
}

void ReclaimableBlock::free() noexcept {
  if (data_ != nullptr) free_block(std::exchange(data_, nullptr), std::exchange(nbytes_, 0));
}

}  // namespace at::inline mini::detail
