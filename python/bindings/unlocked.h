#pragma once

#include <chrono>

#include <aten_mini/core/call_context.h>
#include <aten_mini/core/interrupter.h>

#include "python_api.h"

namespace at::inline mini::python {

/// How often long work looks for Ctrl-C.
inline constexpr std::chrono::milliseconds kSignalInterval{50};

/// Lets other Python threads run while it lives.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { PyEval_RestoreThread(thread_); }

  /// Runs the handlers of pending signals under the lock, and throws what they raise.
  void check_signals() const;

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

/// Lets Ctrl-C end the work of a thread that has let go of the lock.
class SignalPoller final : public at::detail::Interrupter {
 public:
  explicit SignalPoller(const Unlocked& unlocked) : unlocked_(unlocked) {}

  void poll() override;

 private:
  using Clock = std::chrono::steady_clock;

  const Unlocked& unlocked_;
  Clock::time_point next_check_ = Clock::now() + kSignalInterval;
};

/// Both, for the static runtime's work.
class Interruptible {
  Unlocked unlocked_;
  SignalPoller poller_{unlocked_};
};

/// Sets Python code that runs in the middle of the library's work apart from that work: it is not
/// polled, and has a context of its own.
class Interlude final : public at::detail::Interrupter {
 public:
  void poll() override {}

 private:
  at::detail::CallContext context_;
};

}  // namespace at::inline mini::python
