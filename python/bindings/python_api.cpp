#include "python_api.h"

#include <cstring>
#include <new>
#include <stdexcept>

namespace at::inline mini::python {
namespace {

/// A message may quote a caller's bytes, so it need not be valid UTF-8.
void set_error(PyObject* type, const char* message) {
  const auto length = static_cast<Py_ssize_t>(std::strlen(message));
  const nb::object text = nb::steal(PyUnicode_DecodeUTF8(message, length, "replace"));
  if (text.is_valid()) PyErr_SetObject(type, text.ptr());
}

}  // namespace

PyObject* linalg_error() {
  static PyObject* const type = PyErr_NewExceptionWithDoc(
      "aten_mini.linalg.LinAlgError",
      "A matrix is singular, or otherwise unfit for a factorisation.", PyExc_RuntimeError, nullptr);
  return type;
}

void throw_pending() { throw nb::python_error(); }

void throw_python(PyObject* type, const std::string& message) {
  set_error(type, message.c_str());
  throw_pending();
}

void set_python_error() noexcept {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const IndexError& error) {
    set_error(PyExc_IndexError, error.what());
  } catch (const ValueError& error) {
    set_error(PyExc_ValueError, error.what());
  } catch (const TypeError& error) {
    set_error(PyExc_TypeError, error.what());
  } catch (const NotImplementedError& error) {
    set_error(PyExc_NotImplementedError, error.what());
  } catch (const LinAlgError& error) {
    set_error(linalg_error(), error.what());
  } catch (const OutOfMemoryError& error) {
    set_error(PyExc_MemoryError, error.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::length_error&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    set_error(PyExc_RuntimeError, error.what());
  } catch (...) {
    set_error(PyExc_RuntimeError, "a kernel threw an exception that is not a std::exception");
  }
}

// From Python 3.14 on a tuple caches its hash, in a field that only tuple's own functions set up.
PyObject* allocate_tuple(PyTypeObject* type, Py_ssize_t size) {
  PyObject* tuple = checked(PyTuple_New(size));
  if (size == 0) {  // that one is shared
    const auto construct = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
    return construct(type, nb::steal(tuple).ptr(), nullptr);
  }
  Py_INCREF(reinterpret_cast<PyObject*>(type));
  Py_SET_TYPE(tuple, type);
  return tuple;
}

std::string type_name(PyObject* object) {
  return nb::str(nb::handle(object).type().attr("__name__")).c_str();
}

}  // namespace at::inline mini::python
