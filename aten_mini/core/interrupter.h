#pragma once

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// While one lives, the parallel loops of its thread poll it between their chunks. One that is made
/// by the `enter` of the LongWorkHooks serves that loop.
class AT_API Interrupter {
 public:
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;

  /// Ends the loop by throwing, which leaves its output partly written.
  virtual void poll() = 0;

  /// The innermost of this thread, or null.
  static Interrupter* current();

 protected:
  Interrupter();
  ~Interrupter();

 private:
  Interrupter* outer_;
};

}  // namespace at::inline mini::detail
