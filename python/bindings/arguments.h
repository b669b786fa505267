#pragma once

#include "frame.h"
#include "numbers.h"

// From Python objects to the values of a Frame. Each function says whether the object was of the
// argument's type.

namespace at::inline mini::python {

/// For any type but Tensor.
bool bind_value(Frame& frame, const Parameter& parameter, PyObject* object, Match match);

/// For a Tensor parameter and an object that is no tensor.
bool bind_in_place_of_tensor(Frame& frame, const Parameter& parameter, PyObject* object,
                             Match match);

/// For an integer list whose entries were passed one by one.
bool bind_varargs(Frame& frame, const Parameter& parameter, ArrayRef<PyObject*> objects,
                  Match match);

AT_INLINE bool bind_argument(Frame& frame, const Parameter& parameter, PyObject* object,
                             Match match) {
  if (parameter.type != SchemaType::Tensor) {
    if (parameter.type != SchemaType::Int || !PyLong_CheckExact(object)) {
      return bind_value(frame, parameter, object, match);
    }
    const int64_t value = int_value(object);
    if (parameter.is_optional) {
      frame.set(parameter.index, std::optional(value));
    } else {
      frame.set(parameter.index, value);
    }
    return true;
  }
  if (is_tensor(object)) [[likely]] {
    frame.set_tensor(parameter, object);
    return true;
  }
  return (match == Match::Loose || parameter.is_optional) &&
         bind_in_place_of_tensor(frame, parameter, object, match);
}

inline bool is_list_or_tuple(PyObject* object) {
  return PyTuple_Check(object) || PyList_Check(object);
}

}  // namespace at::inline mini::python
