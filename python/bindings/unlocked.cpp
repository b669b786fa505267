#include "unlocked.h"

#include <optional>

namespace at::inline mini::python {

void Unlocked::check_signals() const {
  PyEval_RestoreThread(thread_);
  std::optional<nb::python_error> error;
  if (PyErr_CheckSignals() != 0) error.emplace();
  PyEval_SaveThread();
  if (error) throw std::move(*error);
}

}  // namespace at::inline mini::python
