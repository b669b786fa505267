#pragma once

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// While one lives, the parallel loops of its thread poll it between their chunks, and the
/// static runtime does while it loads, plans and runs. One that is made by the `enter` of the
/// LongWorkHooks serves that loop.
class AT_API Interrupter {
 public:
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;

  /// Ends the work by throwing, which leaves a loop's output partly written.
  virtual void poll() = 0;

  /// The innermost of this thread, or null.
  static Interrupter* current();

 protected:
  Interrupter();
  ~Interrupter();

 private:
  Interrupter* outer_;
};

inline void poll_interrupter() {
  if (Interrupter* interrupter = Interrupter::current()) interrupter->poll();
}

}  // namespace at::inline mini::detail
