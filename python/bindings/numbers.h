#pragma once

#include <optional>

#include <aten_mini/core/scalar.h>

#include "python_api.h"

// Numbers between Python and C++. A reader returns nothing for an object of another kind, and
// raises for one of the right kind that is out of range.

namespace at::inline mini::python {

/// How far an object may be from the type that is asked for. An overload that takes a call's
/// arguments as they are wins over one that must convert them.
enum class Match : bool {
  /// Python's own numbers. Reading one runs no Python code.
  Exact,
  /// Also NumPy's scalars, objects with `__index__`, and any library's 0-dim tensors.
  Loose,
};

namespace detail {
[[noreturn]] void fail_integer_overflow();
std::optional<int64_t> read_other_integer(PyObject* object, Match match);
std::optional<Scalar> read_other_number(PyObject* object, Match match);
}  // namespace detail

/// The value of an instance of `int`.
AT_INLINE int64_t int_value(PyObject* object) {
  if (Py_ssize_t small = 0; read_small_int(object, small)) return small;
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (overflow != 0) detail::fail_integer_overflow();
  return value;
}

/// As in PyTorch, a bool is not an integer.
inline std::optional<int64_t> read_integer(PyObject* object, Match match) {
  if (PyLong_CheckExact(object)) [[likely]] {
    return int_value(object);
  }
  return detail::read_other_integer(object, match);
}

inline std::optional<Scalar> read_number(PyObject* object, Match match) {
  if (PyFloat_CheckExact(object)) return Scalar(float_value(object));
  if (PyLong_CheckExact(object)) return Scalar(int_value(object));
  return detail::read_other_number(object, match);
}

inline std::optional<double> read_real(PyObject* object, Match match) {
  const auto number = read_number(object, match);
  if (!number || number->isComplex()) return std::nullopt;
  return number->cast<double>();
}

std::optional<bool> read_bool(PyObject* object, Match match);

/// Returns a new reference to a bool, an int, a float or a complex.
PyObject* number_to_python(const Scalar& value);

}  // namespace at::inline mini::python
