#include "size.h"

#include <aten_mini/core/dim_vector.h>

#include "module.h"

namespace at::inline mini::python {
namespace {

PyTypeObject* size_type = nullptr;

template <class F>
F tuple_slot(int id) {
  return reinterpret_cast<F>(PyType_GetSlot(&PyTuple_Type, id));
}

PyObject* size_from(const nb::object& tuple) {
  const auto item = [&](size_t i) {
    return PyNumber_Index(tuple_item(tuple.ptr(), static_cast<Py_ssize_t>(i)));
  };
  return build_tuple(static_cast<size_t>(tuple_size(tuple.ptr())), item, size_type);
}

PyObject* construct(PyTypeObject*, PyObject* args, PyObject* kwargs) {
  return size_from(owned(PyObject_Call(reinterpret_cast<PyObject*>(&PyTuple_Type), args, kwargs)));
}

PyObject* repr(PyObject* self) {
  return PyUnicode_FromFormat("aten_mini.Size(%R)", owned(PySequence_List(self)).ptr());
}

PyObject* subscript(PyObject* self, PyObject* index) {
  static const auto inherited = tuple_slot<binaryfunc>(Py_mp_subscript);
  PyObject* result = inherited(self, index);
  return PySlice_Check(index) ? size_from(owned(result)) : result;
}

PyObject* add(PyObject* left, PyObject* right) {
  if (!PyTuple_Check(left) || !PyTuple_Check(right)) Py_RETURN_NOTIMPLEMENTED;
  return size_from(owned(tuple_slot<binaryfunc>(Py_sq_concat)(left, right)));
}

PyObject* repeat(PyObject* self, Py_ssize_t count) {
  return size_from(owned(tuple_slot<ssizeargfunc>(Py_sq_repeat)(self, count)));
}

PyObject* numel(PyObject* self, PyObject*) {
  nb::object product = nb::int_(1);
  for (const nb::handle size : nb::borrow<nb::tuple>(self)) product = product * size;
  return product.release().ptr();
}

PyObject* reduce_size(PyObject* self, PyObject*) {
  return Py_BuildValue("O(O)", size_type, owned(PySequence_Tuple(self)).ptr());
}

PyMethodDef methods[] = {
    {"__reduce__", guarded<reduce_size>, METH_NOARGS, nullptr},
    {"numel", guarded<numel>, METH_NOARGS, "numel($self)\n--\n\nThe product of the sizes."},
    {},
};

PyObject* tuple_of(IntArrayRef values, PyTypeObject* type) {
  // The values are often a tensor's own, and allocating a tuple can run code that resizes it.
  const DimVector copy(values);
  return build_tuple(copy.size(), [&](size_t i) { return PyLong_FromLongLong(copy[i]); }, type);
}

}  // namespace

PyObject* make_size(IntArrayRef sizes) { return tuple_of(sizes, size_type); }
PyObject* make_int_tuple(IntArrayRef values) { return tuple_of(values, nullptr); }

void bind_size(nb::module_& module) {
  PyType_Slot slots[] = {
      {Py_tp_doc, const_cast<char*>("A tensor's shape: a tuple of integers.")},
      {Py_tp_methods, methods},
      slot<construct>(Py_tp_new),
      slot<repr>(Py_tp_repr),
      slot<subscript>(Py_mp_subscript),
      slot<add>(Py_nb_add),
      slot<repeat>(Py_sq_repeat),
      {},
  };
  PyType_Spec spec = {"aten_mini.Size", 0, 0, Py_TPFLAGS_DEFAULT, slots};
  PyObject* type =
      checked(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(&PyTuple_Type)));
  size_type = reinterpret_cast<PyTypeObject*>(type);
  module.attr("Size") = nb::handle(type);
}

}  // namespace at::inline mini::python
