#include <functional>

#include "elements.h"
#include "named_operator.h"
#include "numbers.h"
#include "options.h"
#include "overload_set.h"
#include "size.h"
#include "tensor_object.h"

// The properties and methods of Tensor that are not operators.

namespace at::inline mini::python {
namespace {

PyObject* result(bool value) { return Py_NewRef(value ? Py_True : Py_False); }
PyObject* result(int64_t value) { return PyLong_FromLongLong(value); }
PyObject* result(size_t value) { return PyLong_FromSize_t(value); }
PyObject* result(PyObject* value) { return value; }
template <class T>
  requires requires(T value) { to_python(value); }
PyObject* result(T value) {
  return to_python(value).release().ptr();
}

/// A getter, or a method without arguments, from a function or a member function of a tensor.
template <auto Read, class Unused>
PyObject* read(PyObject* self, Unused) {
  return result(std::invoke(Read, unwrap(self)));
}

template <auto Read>
constexpr PyGetSetDef property(const char* name, const char* doc) {
  return {name, guarded<read<Read, void*>>, nullptr, doc, nullptr};
}

template <auto Read>
constexpr PyMethodDef method(const char* name, const char* doc) {
  return {name, guarded<read<Read, PyObject*>>, METH_NOARGS, doc};
}

/// A method with one optional argument, which `Read` gets as None if it is left out.
template <PyObject* (*Read)(PyObject* self, PyObject* argument), const char* Keyword>
PyObject* read_with(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* names) {
  const Call call{arguments, static_cast<size_t>(count), names};
  const size_t total = call.positional_count + call.keyword_count();
  check<TypeError>(total <= 1 && (call.keyword_count() == 0 ||
                                  PyUnicode_CompareWithASCIIString(call.keyword(0), Keyword) == 0),
                   "this method takes one optional argument, ", Keyword);
  return Read(self, total == 1 ? arguments[0] : Py_None);
}

template <auto Read, const char* Keyword>
PyMethodDef method_with(const char* name, const char* doc) {
  const auto function = reinterpret_cast<void (*)()>(guarded<read_with<Read, Keyword>>);
  return {name, reinterpret_cast<PyCFunction>(function), METH_FASTCALL | METH_KEYWORDS, doc};
}

constexpr char kDim[] = "dim";
constexpr char kMemoryFormat[] = "memory_format";

int64_t dim_argument(PyObject* object) {
  if (const auto dim = read_integer(object, Match::Loose)) return *dim;
  fail<TypeError>("dim must be an integer or None, got ", type_name(object));
}

PyObject* shape(const Tensor& tensor) { return make_size(tensor.sizes()); }

PyObject* size(PyObject* self, PyObject* dim) {
  return dim == Py_None ? shape(unwrap(self)) : result(unwrap(self).size(dim_argument(dim)));
}

PyObject* stride(PyObject* self, PyObject* dim) {
  if (dim == Py_None) return make_int_tuple(unwrap(self).strides());
  return result(unwrap(self).stride(dim_argument(dim)));
}

PyObject* is_contiguous(PyObject* self, PyObject* format) {
  if (format == Py_None) return result(unwrap(self).is_contiguous());
  if (const auto known = read_memory_format(format)) {
    return result(unwrap(self).is_contiguous(*known));
  }
  fail<TypeError>("memory_format must be an aten_mini.memory_format, got ", type_name(format));
}

/// Computed in unsigned arithmetic, since an expanded tensor may stand for more than 2^63 bytes.
size_t nbytes(const Tensor& tensor) {
  return static_cast<size_t>(tensor.numel()) * elementSize(tensor.dtype());
}

size_t data_ptr(const Tensor& tensor) {
  return tensor.is_meta() || tensor.numel() == 0 ? 0 : reinterpret_cast<size_t>(tensor.raw_data());
}

/// A getter that calls an operator.
template <OpId kId>
PyObject* view_by(PyObject* self, void* /*closure*/) {
  static constinit NamedOperator view(kId);
  return view.try_call({self});
}

template <class E>
Scalar value_for(const char* reader, const Tensor& tensor) {
  check<E>(tensor.numel() == 1, reader, ": the tensor must have one element, got shape ",
           tensor.sizes());
  return only_element(tensor);
}

PyObject* item(const Tensor& tensor) { return number_to_python(value_for<Error>("item", tensor)); }

int to_bool(PyObject* self) { return value_for<Error>("bool", unwrap(self)).cast<bool>() ? 1 : 0; }

PyObject* to_complex(const Tensor& tensor) {
  return number_to_python(value_for<ValueError>("complex", tensor).toComplexDouble());
}

PyObject* to_float(PyObject* self) {
  return PyFloat_FromDouble(value_for<ValueError>("float", unwrap(self)).toDouble());
}

PyObject* to_int(PyObject* self) {
  const Scalar value = value_for<ValueError>("int", unwrap(self));
  return value.isIntegral(true) ? result(value.cast<int64_t>())
                                : PyLong_FromDouble(value.toDouble());
}

PyObject* to_index(PyObject* self) {
  const Tensor& tensor = unwrap(self);
  check<TypeError>(isIntegralType(tensor.dtype(), true), "a ", tensor.dtype(),
                   " tensor is not an index");
  return result(value_for<TypeError>("index", tensor).cast<int64_t>());
}

PyGetSetDef properties[] = {
    property<shape>("shape", "The size of each dimension."),
    property<&TensorBase::dim>("ndim", "The number of dimensions."),
    property<&TensorBase::dtype>("dtype", "The type of the elements."),
    property<&TensorBase::device>("device", "Where the tensor lives."),
    property<&TensorBase::layout>("layout", "Always aten_mini.strided."),
    property<&TensorBase::element_size>("itemsize", "The bytes of one element."),
    property<nbytes>("nbytes", "The bytes of all elements."),
    property<&TensorBase::is_cpu>("is_cpu", "Whether the tensor is on the CPU."),
    property<&TensorBase::is_cuda>("is_cuda", "Whether the tensor is on a CUDA device."),
    property<&TensorBase::is_meta>("is_meta", "Whether the tensor has a shape and no data."),
    {"T", guarded<view_by<OpId::numpy_T>>, nullptr, "A view with the dimensions in reverse order.",
     nullptr},
    {"real", guarded<view_by<OpId::real>>, nullptr, "A view of the real parts.", nullptr},
    {"imag", guarded<view_by<OpId::imag>>, nullptr, "A view of the imaginary parts.", nullptr},
    {"mT", guarded<view_by<OpId::mT>>, nullptr, "A view with the last two dimensions exchanged.",
     nullptr},
    {"H", guarded<view_by<OpId::matrix_H>>, nullptr, "The conjugate transpose of a matrix.",
     nullptr},
    {"mH", guarded<view_by<OpId::mH>>, nullptr, "The conjugate of mT.", nullptr},
    {},
};

PyMethodDef methods[] = {
    method_with<size, kDim>("size", "size($self, dim=None)\n--\n\nThe shape, or one entry of it."),
    method_with<stride, kDim>(
        "stride", "stride($self, dim=None)\n--\n\nThe strides in elements, or one of them."),
    method_with<is_contiguous, kMemoryFormat>(
        "is_contiguous",
        "is_contiguous($self, memory_format=None)\n--\n\n"
        "Whether the elements lie without gaps in the order of the format."),
    method<&TensorBase::dim>("dim", "dim($self)\n--\n\nThe number of dimensions."),
    method<&TensorBase::numel>("numel", "numel($self)\n--\n\nThe number of elements."),
    method<&TensorBase::storage_offset>(
        "storage_offset",
        "storage_offset($self)\n--\n\nThe first element's position in the storage."),
    method<&TensorBase::element_size>("element_size",
                                      "element_size($self)\n--\n\nThe bytes of one element."),
    method<&TensorBase::is_floating_point>(
        "is_floating_point", "is_floating_point($self)\n--\n\nWhether the dtype is a float."),
    method<&TensorBase::is_complex>("is_complex",
                                    "is_complex($self)\n--\n\nWhether the dtype is complex."),
    method<to_complex>("__complex__", "__complex__($self)\n--\n\nThe only element, as a complex."),
    method<data_ptr>("data_ptr",
                     "data_ptr($self)\n--\n\nThe address of the first element, or 0 if none."),
    method<item>("item", "item($self)\n--\n\nThe only element, as a Python number."),
    method<to_list>("tolist", "tolist($self)\n--\n\nThe elements, as nested lists."),
    {},
};

}  // namespace

void add_member_slots(TypeSlots& slots) {
  slots.insert(slots.end(), {{Py_tp_getset, properties},
                             {Py_tp_methods, methods},
                             slot<to_bool>(Py_nb_bool),
                             slot<to_float>(Py_nb_float),
                             slot<to_int>(Py_nb_int),
                             slot<to_index>(Py_nb_index)});
}

}  // namespace at::inline mini::python
