#include "numbers.h"

#include "buffer.h"
#include "elements.h"
#include "foreign_objects.h"
#include "from_data.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

/// The result of `__index__`. An array has that method too, and refuses with a TypeError.
std::optional<int64_t> call_index(PyObject* object) {
  if (PyIndex_Check(object) == 0) return std::nullopt;
  const nb::object index = nb::steal(PyNumber_Index(object));
  if (index.is_valid()) return int_value(index.ptr());
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw_pending();
  PyErr_Clear();
  return std::nullopt;
}

/// Another library's tensor may have `__index__` whatever its shape and dtype.
bool is_foreign_tensor(PyObject* object) {
  return has_heap_type(object) && is_foreign_array(object);
}

/// Its element, if it has no dimensions.
AT_COLD std::optional<Scalar> read_foreign_number(PyObject* object) {
  if (declared_rank(object) != 0) return std::nullopt;
  const Tensor tensor = tensor_from_data(object);
  if (tensor.dim() != 0) return std::nullopt;
  return only_element(tensor);
}

}  // namespace

void detail::fail_integer_overflow() {
  throw_python(PyExc_OverflowError, "an integer argument does not fit in 64 bits");
}

std::optional<int64_t> detail::read_other_integer(PyObject* object, Match match) {
  if (PyBool_Check(object)) return std::nullopt;
  if (PyLong_Check(object)) return int_value(object);
  if (match == Match::Exact) return std::nullopt;
  if (is_tensor(object)) return unwrap(object).dtype() == kBool ? std::nullopt : call_index(object);
  if (!is_foreign_tensor(object)) return call_index(object);
  const auto number = read_foreign_number(object);
  if (!number || !number->isIntegral(false)) return std::nullopt;
  return number->cast<int64_t>();
}

std::optional<Scalar> detail::read_other_number(PyObject* object, Match match) {
  if (is_tensor(object)) {
    if (match == Match::Exact || unwrap(object).dim() != 0) return std::nullopt;
    return only_element(unwrap(object));
  }
  if (PyBool_Check(object)) return Scalar(object == Py_True);
  if (PyLong_Check(object)) return Scalar(int_value(object));
  if (PyFloat_Check(object)) return Scalar(float_value(object));
  if (PyComplex_Check(object)) {
    return Scalar(Complex<double>(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)));
  }
  if (match == Match::Exact) return std::nullopt;
  if (const auto scalar = read_array_scalar(object)) return scalar->value;
  if (is_foreign_tensor(object)) return read_foreign_number(object);
  if (const auto index = call_index(object)) return Scalar(*index);
  return std::nullopt;
}

std::optional<bool> read_bool(PyObject* object, Match match) {
  if (PyBool_Check(object)) return object == Py_True;
  if (match == Match::Exact) return std::nullopt;
  const auto scalar = read_array_scalar(object);
  if (scalar && scalar->dtype == kBool) return scalar->value.toBool();
  return std::nullopt;
}

PyObject* number_to_python(const Scalar& value) {
  if (value.isFloatingPoint()) return checked(PyFloat_FromDouble(value.cast<double>()));
  if (value.isComplex()) {
    const Complex<double> z = value.toComplexDouble();
    return checked(PyComplex_FromDoubles(z.re, z.im));
  }
  if (value.isBoolean()) return PyBool_FromLong(value.cast<int>());
  return checked(PyLong_FromLongLong(value.cast<int64_t>()));
}

}  // namespace at::inline mini::python
