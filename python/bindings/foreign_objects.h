#pragma once

#include "python_api.h"

// Other libraries' arrays and tensors, as far as the buffer protocol does not describe them. Many
// pass for a number or a sequence, and would lose their shape or their values if read as one.

namespace at::inline mini::python {

/// Whether an object that is no Tensor offers DLPack or one of NumPy's protocols.
bool is_foreign_array(PyObject* object);

/// Whether it is one of NumPy's arrays.
bool is_ndarray(nb::handle object);

/// The `ndim` of an object, or -1 if it has none.
int64_t declared_rank(PyObject* object);

/// Whether a class is made at run time, as that of a masked array or of PyTorch's tensor is.
/// Checks that NumPy's own arrays and scalars do not need are left out for the others.
inline bool has_heap_type(PyObject* object) {
  return (PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_HEAPTYPE) != 0;
}

/// Raises TypeError for a masked array of NumPy's that hides any element.
void check_unmasked(nb::handle object);

/// Raises TypeError in the name of `reader`, with the class and the dtype of `array`.
[[noreturn]] void refuse_array(const char* reader, PyObject* array);

}  // namespace at::inline mini::python
