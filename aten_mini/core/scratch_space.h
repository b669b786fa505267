#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <aten_mini/core/parallel.h>

// Note [Scratch space]
// An impl takes its working memory as ScratchBlocks. They come from the host's pool, unless the
// thread has a ScratchSpace, as it has in the static runtime. Then they are stacked in memory that
// the space was lent: one stack for the impl itself, and one for each thread that runs a part of
// its `parallel_for`. What does not fit still comes from the pool, and the space notes how much
// would have been enough. So a kernel never has to declare what it needs.

namespace at::inline mini::detail {

class ScratchSpace;

/// The blocks that one thread holds.
struct ScratchStack {
  char* memory = nullptr;
  size_t capacity = 0;
  size_t top = 0;
  size_t peak = 0;
  size_t blocks = 0;
  /// Null inside a `parallel_for`.
  ScratchSpace* space = nullptr;
};

/// Aligned, uninitialised bytes. It must be destroyed by the thread that made it, before the impl
/// or the body of the `parallel_for` returns.
class AT_API ScratchBlock {
 public:
  explicit ScratchBlock(size_t nbytes);
  ScratchBlock(const ScratchBlock&) = delete;
  ScratchBlock& operator=(const ScratchBlock&) = delete;
  ~ScratchBlock();

  void* data() const { return data_; }

 private:
  void* data_;
  size_t nbytes_;
  size_t end_ = 0;
  ScratchStack* stack_;
};

/// The working memory of one impl.
struct ScratchSize {
  size_t total() const { return serial + (lanes * task); }

  /// Outside a `parallel_for`.
  size_t serial = 0;
  /// For each of `lanes` threads inside one.
  size_t task = 0;
  size_t lanes = 0;
};

/// Serves this thread's ScratchBlocks while it lives. See Note [Scratch space].
class AT_API ScratchSpace {
 public:
  ScratchSpace();
  ScratchSpace(const ScratchSpace&) = delete;
  ScratchSpace& operator=(const ScratchSpace&) = delete;
  ~ScratchSpace();

  /// Hands over `size.total()` aligned bytes for the next impl.
  void lend(char* memory, const ScratchSize& size) {
    serial_.memory = memory;
    serial_.capacity = size.serial;
    serial_.peak = 0;
    size_ = &size;
  }

  /// Whether the impl that ran since `lend` asked for more than it was lent.
  bool fell_short() const {
    return serial_.peak > serial_.capacity || unserved_task_.load(std::memory_order_relaxed) != 0;
  }

  /// What would have been enough.
  ScratchSize take_need();

  /// Wraps the body of a `parallel_for`, so that each part finds a stack of the caller's space.
  struct Tasks {
    /// Of this thread; null if it has none, and the body needs no wrapping.
    static ScratchSpace* current_space();
    static void run(const void* tasks, int64_t begin, int64_t end);

    ScratchSpace* space;
    RangeFunction function;
    const void* context;
  };

 private:
  class Lane;
  static constexpr size_t kMaxLanes = 1024;

  ScratchStack serial_;
  ScratchStack* outer_;
  const ScratchSize* size_ = nullptr;
  std::atomic<size_t> unserved_task_{0};
  std::atomic<uint64_t> busy_lanes_[kMaxLanes / 64] = {};
};

}  // namespace at::inline mini::detail
