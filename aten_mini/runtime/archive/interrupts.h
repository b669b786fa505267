#pragma once

#include <chrono>

#include <aten_mini/core/macros.h>

namespace at::inline mini::runtime::detail {

/// While it lives, long work on its thread calls `handle` every so often: while it reads weights,
/// while it plans, and between the steps of a run. An exception from there ends the work.
class AT_API Interrupts {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Interrupts(Clock::duration interval);
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;

  /// Whether this thread has any.
  static bool are_watched();
  /// Calls the `handle` of this thread's, if there is one and it is time.
  static void poll();

 protected:
  ~Interrupts();

  /// It may call operators and other models.
  virtual void handle() = 0;

 private:
  Interrupts* outer_;
  Clock::duration interval_;
  Clock::time_point due_;
};

}  // namespace at::inline mini::runtime::detail
