#pragma once

#include <nanobind/nanobind.h>
#include <structmember.h>

#include <aten_mini/core/error.h>

// The bindings keep to the limited API of Python 3.12, but for the shortcuts in this file.

namespace at::inline mini::python {

namespace nb = nanobind;

#ifdef Py_LIMITED_API
inline Py_ssize_t tuple_size(PyObject* tuple) { return PyTuple_Size(tuple); }
inline PyObject* tuple_item(PyObject* tuple, Py_ssize_t i) { return PyTuple_GetItem(tuple, i); }
inline double float_value(PyObject* number) { return PyFloat_AsDouble(number); }
#else
inline Py_ssize_t tuple_size(PyObject* tuple) { return PyTuple_GET_SIZE(tuple); }
inline PyObject* tuple_item(PyObject* tuple, Py_ssize_t i) { return PyTuple_GET_ITEM(tuple, i); }
inline double float_value(PyObject* number) { return PyFloat_AS_DOUBLE(number); }
#endif

/// Reads an instance of `int` without a call, if it is small enough for that.
AT_INLINE bool read_small_int([[maybe_unused]] PyObject* object,
                              [[maybe_unused]] Py_ssize_t& value) {
#if defined(Py_LIMITED_API)
  return false;
#elif PY_VERSION_HEX >= 0x030C0000
  const auto* number = reinterpret_cast<PyLongObject*>(object);
  if (!PyUnstable_Long_IsCompact(number)) return false;
  value = PyUnstable_Long_CompactValue(number);
  return true;
#else
  const Py_ssize_t sign = Py_SIZE(object);
  if (sign < -1 || sign > 1) return false;
  value = sign == 0 ? 0 : sign * reinterpret_cast<PyLongObject*>(object)->ob_digit[0];
  return true;
#endif
}

/// The same for the bounds of a slice without a step.
AT_INLINE bool read_simple_slice([[maybe_unused]] PyObject* object, Py_ssize_t& start,
                                 Py_ssize_t& stop) {
  start = 0;
  stop = PY_SSIZE_T_MAX;
#if defined(Py_LIMITED_API)
  return false;
#else
  const auto read = [](PyObject* bound, Py_ssize_t& value) {
    return bound == Py_None || (PyLong_CheckExact(bound) && read_small_int(bound, value));
  };
  const auto* slice = reinterpret_cast<PySliceObject*>(object);
  return slice->step == Py_None && read(slice->start, start) && read(slice->stop, stop);
#endif
}

/// Throws the pending Python exception.
[[noreturn]] void throw_pending();

/// Throws a Python exception of a class that the library has no counterpart for.
[[noreturn]] void throw_python(PyObject* type, const std::string& message);

/// Makes the C++ exception being handled the pending Python exception.
void set_python_error() noexcept;

/// The class `linalg.LinAlgError`, borrowed.
PyObject* linalg_error();

/// Passes on the result of a C API call, where null means an exception.
inline PyObject* checked(PyObject* result) {
  if (result == nullptr) [[unlikely]] {
    throw_pending();
  }
  return result;
}

/// The same, taking over the reference.
inline nb::object owned(PyObject* result) { return nb::steal(checked(result)); }

/// The name of the object's class, for messages.
std::string type_name(PyObject* object);

/// Lets Ctrl-C end a loop over very many Python objects.
class SignalCheck {
 public:
  void count_item() {
    if (++items_ == 0 && PyErr_CheckSignals() != 0) throw_pending();
  }

 private:
  uint16_t items_ = 0;
};

namespace detail {

template <auto Function>
struct Guarded;

template <class R, class... Args, R (*Function)(Args...)>
struct Guarded<Function> {
  static R call(Args... args) noexcept {
    try {
      return Function(args...);
    } catch (...) {
      set_python_error();
      if constexpr (std::is_pointer_v<R>) {
        return nullptr;
      } else {
        return -1;
      }
    }
  }
};

}  // namespace detail

/// `Function` as the interpreter may call it: an exception becomes a result of null or -1.
template <auto Function>
inline constexpr auto guarded = &detail::Guarded<Function>::call;

template <auto Function>
PyType_Slot slot(int id) {
  return {id, reinterpret_cast<void*>(guarded<Function>)};
}

/// An instance of a subclass of tuple that adds no field, with its items not yet set.
PyObject* allocate_tuple(PyTypeObject* type, Py_ssize_t size);

/// A tuple, or an instance of the subclass `type`, whose items are the new references `item(i)`.
template <class F>
PyObject* build_tuple(size_t size, const F& item, PyTypeObject* type = nullptr) {
  const auto count = static_cast<Py_ssize_t>(size);
  nb::object tuple = owned(type == nullptr ? PyTuple_New(count) : allocate_tuple(type, count));
  for (Py_ssize_t i = 0; i < count; ++i) {
    PyTuple_SetItem(tuple.ptr(), i, checked(item(static_cast<size_t>(i))));
  }
  return tuple.release().ptr();
}

}  // namespace at::inline mini::python
