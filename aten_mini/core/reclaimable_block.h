#pragma once

#include <atomic>
#include <cstddef>

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// Host memory whose contents matter only while it is in use, such as a model's arena. In between,
/// any thread that runs short of memory may free it.
class AT_API ReclaimableBlock {
 public:
  /// Keeps the block's memory in place while it lives. Only then may the block be accessed.
  class Use {
   public:
    explicit Use(ReclaimableBlock& block) : block_(block) {
      if (block.is_held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
        block.wait_for_reclaimer();
      }
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { block_.is_held_.store(false, std::memory_order_release); }

   private:
    ReclaimableBlock& block_;
  };

  ReclaimableBlock();
  ReclaimableBlock(const ReclaimableBlock&) = delete;
  ReclaimableBlock& operator=(const ReclaimableBlock&) = delete;
  ~ReclaimableBlock();

  char* data() const { return data_; }
  size_t nbytes() const { return nbytes_; }

  /// Grows to at least `nbytes`, and then loses its contents. It has no memory if that raises.
  void reserve(size_t nbytes);

  /// Gives the pages from `offset` on back to the system. They return when they are touched.
  void discard_from(size_t offset) const;

  /// Frees the memory of every block that is not in use.
  static void reclaim_all() noexcept;

 private:
  void wait_for_reclaimer();
  void free() noexcept;

  /// By a Use, or by `reclaim_all`.
  std::atomic<bool> is_held_{false};
  char* data_ = nullptr;
  size_t nbytes_ = 0;
  /// All blocks are in one list, under the ProcessLock.
  ReclaimableBlock* next_;
  ReclaimableBlock** link_;
};

}  // namespace at::inline mini::detail
