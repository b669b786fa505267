#pragma once

#include <aten_mini/runtime/graph/graph.h>

#include "session_pool.h"
#include "unlocked.h"

namespace at::inline mini::python {

/// What an instance of `aten_mini.runtime.Model` holds.
struct LoadedModel {
  /// How the exported module returns its outputs, where that needs no Python code.
  enum class Result : uint8_t { Single, Tuple, Nested };

  LoadedModel(const runtime::Program& program, std::shared_ptr<SharedState> state);

  runtime::Program program;
  const runtime::detail::Graph& graph;
  SessionPool sessions;
  /// Whether the exported arguments are the inputs themselves, in order.
  bool takes_flat_inputs;
  Result result;
};

/// Gives a run headers of its own, and holds their memory in place while other Python code runs.
/// See Note [Python code in the middle of a call].
class PinnedInputs {
 public:
  explicit PinnedInputs(std::vector<Tensor>& inputs);
  PinnedInputs(const PinnedInputs&) = delete;
  PinnedInputs& operator=(const PinnedInputs&) = delete;
  ~PinnedInputs();

 private:
  const std::vector<Tensor>& inputs_;
};

/// Raises TypeError for anything but a loaded model.
LoadedModel& model_argument(nb::handle object);

/// The tensor for input `index` of `model`, from whatever a caller may pass for it.
Tensor read_model_input(PyObject* model, size_t index, PyObject* object);

}  // namespace at::inline mini::python
