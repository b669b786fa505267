#pragma once

#include "python_api.h"

// The parts of `aten_mini._C`, in the order in which the module sets them up.

namespace at::inline mini::python {

void bind_options(nb::module_& module);
void bind_size(nb::module_& module);
void bind_tensor(nb::module_& module);
void bind_generator_class(nb::module_& module);
void bind_activity(nb::module_& module);
void bind_functions(nb::module_& module);
void bind_from_data(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_raw_bytes(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_cuda(nb::module_& module);
void bind_checkpoint(nb::module_& module);
void bind_model(nb::module_& module);
void bind_model_details(nb::module_& module);

/// Sends the library's warnings to Python, and lets other threads run during its long work.
void install_hooks();

}  // namespace at::inline mini::python
