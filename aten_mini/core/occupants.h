#pragma once

#include <atomic>
#include <cstdint>

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// Counts the threads that hold or await a lock that is held for too long to make `fork` wait. A
/// child process can then tell that the lock is held for good, over data that is half changed.
class AT_API Occupants {
 public:
  /// Counts this thread while it lives.
  class AT_API Visit {
   public:
    explicit Visit(Occupants& occupants) : occupants_(occupants.enter() ? &occupants : nullptr) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      if (occupants_ != nullptr) --occupants_->word_;
    }

    /// Whether a thread that `fork` left behind was inside. That stays so.
    bool finds_it_abandoned() const { return occupants_ == nullptr; }

   private:
    Occupants* occupants_;
  };

 private:
  bool enter();

  /// The number of threads, and above it the number of forks that led to their process.
  std::atomic<uint64_t> word_{0};
};

}  // namespace at::inline mini::detail
