#pragma once

#include <aten_mini/Tensor.h>

#include "python_api.h"

// Reading a tensor's elements, on whichever device they are.

namespace at::inline mini::python {

/// The value of a tensor that has one element.
Scalar only_element(const Tensor& tensor);

/// The tensor itself, or a copy if it is on another device. Meta is an error that names `reader`.
Tensor on_host(const Tensor& tensor, const char* reader);

/// Returns a new reference to nested lists of numbers, or to the number of a 0-dim tensor.
PyObject* to_list(const Tensor& tensor);

}  // namespace at::inline mini::python
