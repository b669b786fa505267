#include <cstring>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/dispatch/selection.h>

#include "function.h"
#include "module.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

/// A Function in Python. The `__dict__` of an operator holds its overloads.
struct FunctionObject {
  PyObject ob_base;
  vectorcallfunc vectorcall;
  PyObject* dict;
  Function* function;
};

PyTypeObject* function_type = nullptr;
PyTypeObject* method_type = nullptr;
PyObject* bind_method = nullptr;

FunctionObject& fields(PyObject* object) { return *reinterpret_cast<FunctionObject*>(object); }
Function& function_of(PyObject* object) { return *fields(object).function; }

PyObject* vectorcall(PyObject* self, PyObject* const* arguments, size_t count, PyObject* keywords) {
  return function_of(self).call({arguments, count & ~PY_VECTORCALL_ARGUMENTS_OFFSET, keywords});
}

void deallocate_function(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  Py_XDECREF(fields(self).dict);
  delete fields(self).function;
  PyObject_Free(self);
  Py_DECREF(reinterpret_cast<PyObject*>(type));
}

/// A function does not bind; it has `__get__` so that `help` and `inspect` see a routine.
PyObject* get(PyObject* self, PyObject* instance, PyObject*) {
  if (Py_TYPE(self) != method_type || instance == nullptr) return Py_NewRef(self);
  return PyObject_CallFunctionObjArgs(bind_method, self, instance, nullptr);
}

template <auto Member>
PyObject* text(PyObject* self, void*) {
  return PyUnicode_FromString(str((function_of(self).*Member)()).c_str());
}

PyObject* repr(PyObject* self) {
  const Function& function = function_of(self);
  return PyUnicode_FromFormat("<operator %s.%s>", function.module().c_str(),
                              function.qualified_name().c_str());
}

/// Pickles by name, as any function does.
PyObject* reduce(PyObject* self, PyObject*) {
  return text<&Function::qualified_name>(self, nullptr);
}

PyTypeObject* make_type(const char* name, unsigned long extra_flags) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(FunctionObject, vectorcall), READONLY, nullptr},
      {"__dictoffset__", T_PYSSIZET, offsetof(FunctionObject, dict), READONLY, nullptr},
      {},
  };
  static PyGetSetDef properties[] = {
      {"__module__", guarded<text<&Function::module>>, nullptr, nullptr, nullptr},
      {"__name__", guarded<text<&Function::name>>, nullptr, nullptr, nullptr},
      {"__qualname__", guarded<text<&Function::qualified_name>>, nullptr, nullptr, nullptr},
      {"__doc__", guarded<text<&Function::doc>>, nullptr, nullptr, nullptr},
      {"__dict__", PyObject_GenericGetDict, nullptr, nullptr, nullptr},
      {},
  };
  static PyMethodDef methods[] = {{"__reduce__", guarded<reduce>, METH_NOARGS, nullptr}, {}};
  PyType_Slot slots[] = {
      {Py_tp_dealloc, reinterpret_cast<void*>(deallocate_function)},
      {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
      {Py_tp_members, members},
      {Py_tp_getset, properties},
      {Py_tp_methods, methods},
      slot<get>(Py_tp_descr_get),
      slot<repr>(Py_tp_repr),
      {},
  };
  const unsigned long flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL |
                              Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
  PyType_Spec spec = {name, sizeof(FunctionObject), 0, static_cast<unsigned>(flags | extra_flags),
                      slots};
  return reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpec(&spec)));
}

nb::object make_object(PyTypeObject* type, Function function) {
  nb::object object = owned(PyType_GenericAlloc(type, 0));
  fields(object.ptr()).vectorcall = guarded<vectorcall>;
  fields(object.ptr()).function = new Function(std::move(function));
  return object;
}

/// The operator with these overloads, each of which is an attribute of it.
nb::object make_operator(const std::vector<const Operator*>& overloads) {
  nb::object object = make_object(function_type, Function(overloads, /*is_overload=*/false));
  for (const Operator* op : overloads) {
    nb::setattr(object, overload_name(op->schema()),
                make_object(function_type, Function({op}, /*is_overload=*/true)));
  }
  return object;
}

/// {namespace: {name: operator}} for all that the registry holds now.
nb::dict registered_operators() {
  nb::dict namespaces;
  const std::vector<const Operator*> all = all_operators();
  for (auto first = all.begin(), last = first; first != all.end(); first = last) {
    const Schema& schema = (*first)->schema();
    while (last != all.end() && std::strcmp((*last)->schema().name, schema.name) == 0 &&
           std::strcmp((*last)->schema().name_space, schema.name_space) == 0) {
      ++last;
    }
    if (!namespaces.contains(schema.name_space)) namespaces[schema.name_space] = nb::dict();
    namespaces[schema.name_space][schema.name] =
        nb::make_tuple(make_operator({first, last}), reinterpret_cast<uintptr_t>(*(last - 1)));
  }
  for (const Synonym& synonym : all_synonyms()) {
    const nb::object operators = namespaces[synonym.name_space];
    operators[synonym.name] = nb::object(operators[synonym.target]);
  }
  return namespaces;
}

}  // namespace

void bind_functions(nb::module_& module) {
  function_type = make_type("aten_mini._C._Function", 0);
  // The flag lets the interpreter call a method without making a bound one.
  method_type = make_type("aten_mini._C._Method", Py_TPFLAGS_METHOD_DESCRIPTOR);
  bind_method = nb::getattr(nb::module_::import_("types"), "MethodType").release().ptr();

  const auto add_dict = [&](const char* name) {
    nb::dict functions;
    module.attr(name) = functions;
    return functions;
  };
  // By Place. Methods go to the class.
  const nb::dict places[] = {add_dict("_functions"),         {},
                             add_dict("_nn_functions"),      add_dict("_linalg_functions"),
                             add_dict("_special_functions"), add_dict("_fft_functions")};
  for (const BindingEntry& entry : binding_table()) {
    if (entry.place == Place::Method) {
      nb::setattr(reinterpret_cast<PyObject*>(tensor_type), entry.name,
                  make_object(method_type, Function(entry)));
    } else {
      places[static_cast<size_t>(entry.place)][entry.name] =
          make_object(function_type, Function(entry));
    }
  }
  module.attr("_LinAlgError") = nb::handle(checked(linalg_error()));
  module.attr("_return_types") = return_types();
  module.def("_registered_operators", registered_operators);
  module.attr("_left_out_operators") = at::detail::left_out_names();
}

}  // namespace at::inline mini::python
