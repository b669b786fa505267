#pragma once

#include <atomic>
#include <cstdint>

namespace at::inline mini::detail {

/// A thread-safe count of owners that starts at one.
class RefCount {
 public:
  void retain() { count_.fetch_add(1, std::memory_order_relaxed); }

  /// Drops one owner, and says whether it was the last. A sole owner cannot race with anyone, so
  /// the usual case needs no atomic write.
  bool release() {
    return count_.load(std::memory_order_acquire) == 1 ||
           count_.fetch_sub(1, std::memory_order_acq_rel) == 1;
  }

  uint32_t count() const { return count_.load(std::memory_order_acquire); }

 private:
  std::atomic<uint32_t> count_{1};
};

}  // namespace at::inline mini::detail
