#include <aten_mini/core/make_tensor.h>

#include "buffer.h"
#include "module.h"
#include "tensor_object.h"

// The bytes of a tensor through the buffer protocol, so that pickling copies nothing and needs no
// NumPy.

namespace at::inline mini::python {
namespace {

struct BytesExport {
  explicit BytesExport(nb::handle object) : tensor(tensor_argument(object)) {
    check(tensor->is_cpu() && tensor->is_contiguous(), "expected a contiguous CPU tensor");
  }

  PinnedTensor tensor;
};

int get_bytes(PyObject* self, Py_buffer* view, int flags) {
  check<TypeError>(nb::inst_ready(self), "the export holds no tensor");
  const Tensor& tensor = *nb::inst_ptr<BytesExport>(self)->tensor;
  const auto size = static_cast<Py_ssize_t>(tensor.numel() * tensor.element_size());
  const void* data = size > 0 ? static_cast<const void*>(tensor.raw_data()) : self;
  return PyBuffer_FillInfo(view, self, const_cast<void*>(data), size,
                           tensor.storage().is_read_only() ? 1 : 0, flags);
}

nb::object from_bytes(nb::handle object) {
  auto buffer = Buffer::of(object.ptr());
  check<TypeError>(buffer && buffer->rank() == 1 && buffer->dtype() == kByte,
                   "expected a buffer of bytes, got ", type_name(object.ptr()));
  const ForeignArray array = buffer->array("buffer");
  check<ValueError>(array.obstacle().empty(), "the buffer cannot be shared: ", array.obstacle());
  return nb::steal(wrap(array.share(std::move(buffer))));
}

/// What tells a tensor's storage from others, and all its bytes as a tensor.
nb::tuple storage_of(nb::handle object) {
  const Storage& storage = tensor_argument(object).storage();
  Tensor bytes(tensor_from_storage(storage, kByte, {static_cast<int64_t>(storage.nbytes())}, {1}));
  return nb::make_tuple(reinterpret_cast<uintptr_t>(storage.identity()),
                        nb::steal(wrap(std::move(bytes))));
}

}  // namespace

void bind_raw_bytes(nb::module_& module) {
  static const PyType_Slot slots[] = {slot<get_bytes>(Py_bf_getbuffer), {}};
  nb::class_<BytesExport>(module, "_BytesExport", nb::is_final(), nb::type_slots(slots))
      .def(nb::init<nb::handle>());
  module.def("_from_bytes", from_bytes);
  module.def("_storage_of", storage_of);
}

}  // namespace at::inline mini::python
