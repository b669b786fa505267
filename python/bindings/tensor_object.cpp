#include "tensor_object.h"

#include <aten_mini/core/make_tensor.h>

#include "module.h"

namespace at::inline mini::python {
namespace {

#if defined(__SANITIZE_ADDRESS__)
constexpr size_t kPoolSize = 0;
#elif defined(__has_feature)
constexpr size_t kPoolSize = __has_feature(address_sanitizer) ? 0 : 64;
#else
constexpr size_t kPoolSize = 64;
#endif

/// The memory of dead instances. The interpreter's lock guards it.
struct {
  void* blocks[kPoolSize + 1];
  size_t count = 0;
} pool;

void deallocate_tensor(PyObject* object) {
  auto* self = reinterpret_cast<TensorObject*>(object);
  if (self->weak_references != nullptr) PyObject_ClearWeakRefs(object);
  self->tensor.~Tensor();
  if (pool.count != kPoolSize) {
    pool.blocks[pool.count++] = object;
  } else {
    PyObject_Free(object);
  }
  Py_DECREF(reinterpret_cast<PyObject*>(tensor_type));
}

PyObject* refuse_construction(PyTypeObject*, PyObject*, PyObject*) {
  fail<TypeError>("Tensor cannot be called; use aten_mini.tensor(data) or aten_mini.empty(size)");
}

PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(TensorObject, weak_references), READONLY, nullptr},
    {},
};

}  // namespace

PyObject* wrap(TensorBase&& tensor) {
  if (!tensor.defined()) [[unlikely]] {
    Py_RETURN_NONE;
  }
  void* memory = pool.count > 0 ? pool.blocks[--pool.count] : PyObject_Malloc(sizeof(TensorObject));
  if (memory == nullptr) throw std::bad_alloc();
  auto* self = static_cast<TensorObject*>(memory);
  new (&self->tensor) Tensor(std::move(tensor));
  self->weak_references = nullptr;
  return PyObject_Init(&self->ob_base, tensor_type);
}

const Tensor& tensor_argument(nb::handle object) {
  if (!is_tensor(object.ptr())) fail<TypeError>("expected a Tensor, got ", type_name(object.ptr()));
  return unwrap(object.ptr());
}

Tensor alias_of(const TensorBase& tensor) {
  return Tensor(
      at::detail::make_view(tensor, tensor.sizes(), tensor.strides(), tensor.storage_offset()));
}

void bind_tensor(nb::module_& module) {
  // A class that defines comparisons does not inherit its hash.
  TypeSlots slots = {
      {Py_tp_doc, const_cast<char*>("A strided array of one dtype on one device.")},
      {Py_tp_dealloc, reinterpret_cast<void*>(deallocate_tensor)},
      {Py_tp_hash, PyType_GetSlot(&PyBaseObject_Type, Py_tp_hash)},
      {Py_tp_members, members},
      slot<refuse_construction>(Py_tp_new),
  };
  add_member_slots(slots);
  add_arithmetic_slots(slots);
  add_indexing_slots(slots);
  slots.push_back({});
  PyType_Spec spec = {"aten_mini.Tensor", sizeof(TensorObject), 0, Py_TPFLAGS_DEFAULT,
                      slots.data()};
  PyObject* type = checked(PyType_FromSpec(&spec));
  tensor_type = reinterpret_cast<PyTypeObject*>(type);
  module.attr("Tensor") = nb::handle(type);
}

}  // namespace at::inline mini::python
