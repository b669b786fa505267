#pragma once

#include "frame.h"
#include "numbers.h"

// From Python objects to the values of a Frame. Each function says whether the object was of the
// argument's type.

namespace at::inline mini::python {

/// For any argument but a single tensor.
bool bind_value(Frame& frame, size_t index, const SchemaArgument& argument, PyObject* object,
                Match match);

/// For an integer list whose entries were passed one by one.
bool bind_varargs(Frame& frame, size_t index, const SchemaArgument& argument,
                  ArrayRef<PyObject*> objects, Match match);

AT_INLINE bool bind_tensor(Frame& frame, size_t index, const SchemaArgument& argument,
                           PyObject* object, bool takes_number, Match match) {
  if (is_tensor(object)) [[likely]] {
    frame.set_tensor(index, object, argument.is_written(), argument.is_optional());
    return true;
  }
  if (argument.is_optional() && object == Py_None) {
    static constinit const std::optional<Tensor> kNone;
    frame.set_default(index, &kNone);
    return true;
  }
  if (!takes_number || match == Match::Exact) return false;
  const auto number = read_number(object, match);
  if (number) frame.set_wrapped_number(index, *number);
  return number.has_value();
}

inline bool is_list_or_tuple(PyObject* object) {
  return PyTuple_Check(object) || PyList_Check(object);
}

}  // namespace at::inline mini::python
