#include "unlocked.h"

#include <optional>
#include <thread>

namespace at::inline mini::python {
namespace {

/// A daemon thread that asks for the lock of a finished interpreter is ended by unwinding its
/// stack, through destructors that need the lock. This stops the unwinding, and the thread.
struct SleepIfUnwound {
  ~SleepIfUnwound() {
    while (armed) std::this_thread::sleep_for(std::chrono::hours(1));
  }
  bool armed = true;
};

}  // namespace

// Inlined into a destructor, the unwinding could end the process before it reached the guard.
[[gnu::noinline]] void take_lock(PyThreadState* thread) {
  SleepIfUnwound guard;
  PyEval_RestoreThread(thread);
  guard.armed = false;
}

void Unlocked::check_signals() const {
  take_lock(thread_);
  std::optional<nb::python_error> error;
  if (PyErr_CheckSignals() != 0) error.emplace();
  PyEval_SaveThread();
  if (error) throw std::move(*error);
}

}  // namespace at::inline mini::python
