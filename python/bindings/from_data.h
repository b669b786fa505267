#pragma once

#include <aten_mini/Tensor.h>

#include "python_api.h"

namespace at::inline mini::python {

/// What `aten_mini.tensor` makes of a number, nested sequences, an array or a tensor.
Tensor tensor_from_data(PyObject* data, std::optional<ScalarType> dtype = {},
                        std::optional<Device> device = {});

}  // namespace at::inline mini::python
