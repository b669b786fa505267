#pragma once

#include <chrono>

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

}  // namespace at::inline mini::python
