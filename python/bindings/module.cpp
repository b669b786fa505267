#include "module.h"

#include <vector>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/core/version.h>
#include <aten_mini/cpu/target.h>
#include <aten_mini/cpu/xnnpack/kernels.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/structured/type_promotion.h>

#include "default_device.h"
#include "numbers.h"
#include "options.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

using namespace nb::literals;

/// An operand of type promotion: a tensor, or a number in a tensor's clothes.
TensorBase promotion_operand(nb::handle object) {
  if (is_tensor(object.ptr())) return unwrap(object.ptr());
  if (const auto number = read_number(object.ptr(), Match::Loose)) return wrapped_number(*number);
  fail<TypeError>("result_type: expected a Tensor or a number, got ", type_name(object.ptr()));
}

/// The workers of a kernel take the mode from the thread that calls it.
bool set_flush_denormal(bool mode) {
#if defined(__x86_64__)
  constexpr unsigned kFlushBits = 0x8040;  // of results, and of operands
  const unsigned state = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(mode ? state | kFlushBits : state & ~kFlushBits);
  return true;
#elif defined(__aarch64__)
  constexpr uint64_t kFlushBit = uint64_t{1} << 24;
  uint64_t state = 0;
  asm volatile("mrs %0, fpcr" : "=r"(state));
  asm volatile("msr fpcr, %0" : : "r"(mode ? state | kFlushBit : state & ~kFlushBit));
  return true;
#else
  static_cast<void>(mode);
  return false;
#endif
}

void bind_utilities(nb::module_& module) {
  module.def("get_num_threads", &get_num_threads, "The number of threads that a kernel may use.");
  module.def("set_num_threads", &set_num_threads, "count"_a,
             "Sets the number of threads that a kernel may use, the caller's included.");
  module.def(
      "get_cpu_capability", [] { return nb::str(str(get_cpu_capability()).c_str()); },
      "The instruction set that the CPU kernels use.");
  module.def("set_flush_denormal", set_flush_denormal, "mode"_a,
             "Makes this thread's arithmetic take subnormal floats for 0. Says whether it can.");
  module.def(
      "get_default_device", [] { return to_python(default_device().value_or(Device(kCPU))); },
      "Where a factory puts its result if it is given no device.");
  module.def("has_xnnpack", &has_xnnpack, "Whether this build has XNNPACK.");
  module.def("_load_library", [](nb::handle path) {
    PyObject* encoded = nullptr;
    if (PyUnicode_FSConverter(path.ptr(), static_cast<void*>(&encoded)) == 0) throw_pending();
    load_library(nb::steal<nb::bytes>(encoded).c_str());
  });
  module.def(
      "promote_types",
      [](nb::handle type1, nb::handle type2) {
        return to_python(promote_types(dtype_argument(type1), dtype_argument(type2)));
      },
      "type1"_a, "type2"_a, "The dtype in which tensors of these two dtypes are combined.");
  module.def(
      "result_type",
      [](nb::handle tensor, nb::handle other) {
        return to_python(result_type(promotion_operand(tensor), promotion_operand(other)));
      },
      "tensor"_a, "other"_a, "The dtype of arithmetic on two tensors or numbers.");
}

/// Makes nanobind's functions and methods pickle by name, as Python's own do. Their classes are
/// closed to `setattr`, but belong to this module's domain alone.
void make_functions_picklable(const nb::module_& module) {
  const nb::object by_name = nb::cpp_function(
      [](nb::handle function) -> nb::object { return function.attr("__qualname__"); },
      nb::is_method());
  for (const nb::handle type : {by_name.type(), nb::getattr(module, "tensor").type()}) {
    owned(PyObject_GenericGetDict(type.ptr(), nullptr))["__reduce__"] = by_name;
    PyType_Modified(reinterpret_cast<PyTypeObject*>(type.ptr()));
  }
}

/// The classes, the pool of tensors and the hooks exist once in a process.
int refuse_other_imports(PyObject* /*module*/) {
  static bool is_imported = false;
  if (PyInterpreterState_GetID(PyInterpreterState_Get()) != 0) {
    PyErr_SetString(PyExc_ImportError,
                    "aten_mini cannot be imported in a subinterpreter, only in the main one. Under "
                    "mod_wsgi, set WSGIApplicationGroup %{GLOBAL}");
    return -1;
  }
  if (!std::exchange(is_imported, true)) return 0;
  PyErr_SetString(PyExc_ImportError,
                  "aten_mini cannot be imported again after its removal from sys.modules");
  return -1;
}

}  // namespace
}  // namespace at::inline mini::python

NB_MODULE(aten_mini, module) {
  using namespace at::python;

  // The dtypes and the operators live as long as the process, by design.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& error, void*) {
    try {
      std::rethrow_exception(error);
    } catch (const at::Error&) {
      set_python_error();
    }
  });
  module.attr("__version__") = at::detail::library_version();
  bind_options(module);
  bind_size(module);
  bind_tensor(module);
  bind_generator_class(module);
  bind_activity(module);
  bind_functions(module);
  bind_from_data(module);
  bind_arrays(module);
  bind_raw_bytes(module);
  bind_dlpack(module);
  bind_cuda(module);
  bind_checkpoint(module);
  bind_model(module);
  bind_model_details(module);
  bind_utilities(module);
  make_functions_picklable(module);
  install_hooks();
}

/// The module above, after a check. Within it that would be too late, since nanobind has by then
/// replaced the main interpreter's state by the importing one's.
PyMODINIT_FUNC PyInit__C() {  // NOLINT(bugprone-reserved-identifier): Python sets the name
  static std::vector<PyModuleDef_Slot> slots;
  PyObject* object = PyInit_aten_mini();
  if (object == nullptr || !slots.empty()) return object;
  auto* definition = reinterpret_cast<PyModuleDef*>(object);
  slots.push_back({Py_mod_exec, reinterpret_cast<void*>(at::python::refuse_other_imports)});
  for (size_t i = 0; slots.back().slot != 0; ++i) slots.push_back(definition->m_slots[i]);
  definition->m_slots = slots.data();
  return object;
}
