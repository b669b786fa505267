#pragma once

#include <optional>

#include <aten_mini/core/tensor_options.h>

#include "python_api.h"

// Dtypes, devices, layouts and memory formats between Python and C++. A reader returns nothing for
// an object of another kind.

namespace at::inline mini::python {

std::optional<ScalarType> read_dtype(PyObject* object);
/// Takes a `device`, a string such as "cuda:1", or the index of a CUDA device.
std::optional<Device> read_device(PyObject* object);
std::optional<Layout> read_layout(PyObject* object);
std::optional<MemoryFormat> read_memory_format(PyObject* object);

/// The same for an argument of a hand-written function, where another kind is a TypeError.
ScalarType dtype_argument(nb::handle object);
Device device_argument(nb::handle object);

/// Raises unless `requires_grad` is False.
void check_no_gradient(PyObject* requires_grad);

nb::object to_python(ScalarType dtype);
nb::object to_python(Device device);
nb::object to_python(Layout layout);

}  // namespace at::inline mini::python
