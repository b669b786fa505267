#include "foreign_objects.h"

#include <aten_mini/core/check.h>

namespace at::inline mini::python {

bool is_foreign_array(PyObject* object) {
  if (PyList_CheckExact(object) || PyTuple_CheckExact(object) || PyType_Check(object)) return false;
  return nb::hasattr(object, "__dlpack__") || nb::hasattr(object, "__array__") ||
         nb::hasattr(object, "__array_interface__");
}

/// An object can only be an array if NumPy has been imported.
bool is_ndarray(nb::handle object) {
  PyObject* numpy = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
  return numpy != nullptr && numpy != Py_None &&
         nb::isinstance(object, nb::getattr(numpy, "ndarray"));
}

int64_t declared_rank(PyObject* object) {
  int64_t rank = -1;
  if (nb::try_cast(nb::getattr(object, "ndim", nb::none()), rank)) return rank;
  const nb::object shape = nb::getattr(object, "shape", nb::none());
  return PySequence_Check(shape.ptr()) != 0 ? static_cast<int64_t>(nb::len(shape)) : -1;
}

void check_unmasked(nb::handle object) {
  if (!has_heap_type(object.ptr())) return;
  PyObject* masked = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy.ma");
  if (masked == nullptr) return;
  const nb::object type = nb::getattr(masked, "MaskedArray", nb::none());
  if (type.is_none() || !nb::isinstance(object, type)) return;
  if (!nb::bool_(nb::getattr(masked, "is_masked")(object))) return;
  fail<TypeError>("a tensor cannot hold the mask of a ", type_name(object.ptr()),
                  "; its method filled(value) gives an array without one");
}

void refuse_array(const char* reader, PyObject* array) {
  const nb::object dtype = nb::getattr(array, "dtype", nb::none());
  fail<TypeError>(reader,
                  ": the array's dtype must be bool, uint8, int8, int16, int32, int64, float16, "
                  "float32 or float64, got ",
                  type_name(array), dtype.is_none() ? "" : str(" of ", nb::str(dtype).c_str()));
}

}  // namespace at::inline mini::python
