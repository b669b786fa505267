#pragma once

#include <aten_mini/core/array_ref.h>

#include "python_api.h"

namespace at::inline mini::python {

/// Return new references: to an `aten_mini.Size`, and to a plain tuple.
PyObject* make_size(IntArrayRef sizes);
PyObject* make_int_tuple(IntArrayRef values);

}  // namespace at::inline mini::python
