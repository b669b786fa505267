#include "unlocked.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <optional>

#include <aten_mini/dispatch/dispatch_key.h>

namespace at::inline mini::python {

void Unlocked::check_signals() const {
  PyEval_RestoreThread(thread_);
  std::optional<nb::python_error> error;
  if (PyErr_CheckSignals() != 0) error.emplace();
  PyEval_SaveThread();
  if (error) throw std::move(*error);
}

void SignalPoller::poll() {
  if (Clock::now() < next_check_) return;
  // Python handles signals on the main thread alone.
  if (syscall(SYS_gettid) == getpid()) {
    const Interlude interlude;
    const TracerGuard untraced(false);
    unlocked_.check_signals();
  }
  next_check_ = Clock::now() + kSignalInterval;
}

}  // namespace at::inline mini::python
