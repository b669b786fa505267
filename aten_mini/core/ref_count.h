#pragma once

#include <cstdint>

// Counters on the compiler's builtins. Every file includes them, and <atomic> would double the time
// that it takes to compile a small one.

namespace at::inline mini::detail {

/// A thread-safe count of owners that starts at one.
class RefCount {
 public:
  void retain() { __atomic_fetch_add(&count_, 1, __ATOMIC_RELAXED); }

  /// Drops one owner, and says whether it was the last. A sole owner cannot race with anyone, so
  /// the usual case needs no atomic write.
  bool release() { return count() == 1 || __atomic_fetch_sub(&count_, 1, __ATOMIC_ACQ_REL) == 1; }

  uint32_t count() const { return __atomic_load_n(&count_, __ATOMIC_ACQUIRE); }

 private:
  uint32_t count_ = 1;
};

/// A thread-safe count of users that starts at none.
class UseCount {
 public:
  void enter() { __atomic_fetch_add(&count_, 1, __ATOMIC_RELAXED); }
  void leave() { __atomic_fetch_sub(&count_, 1, __ATOMIC_RELEASE); }
  bool is_in_use() const { return __atomic_load_n(&count_, __ATOMIC_ACQUIRE) != 0; }

 private:
  uint32_t count_ = 0;
};

}  // namespace at::inline mini::detail
