#include "elements.h"

#include "numbers.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

/// The elements from dimension `dim` on, starting `offset` elements after the first.
PyObject* list_from(const Tensor& tensor, int64_t dim, int64_t offset, SignalCheck& signals) {
  if (dim == tensor.dim()) {
    const char* element = tensor.raw_data() + offset * tensor.element_size();
    return number_to_python(Scalar::load(element, tensor.dtype()));
  }
  const int64_t size = tensor.size(dim);
  const int64_t stride = tensor.numel() > 0 ? tensor.stride(dim) : 0;
  nb::object list = owned(PyList_New(size));
  for (int64_t i = 0; i < size; ++i) {
    signals.count_item();
    PyList_SetItem(list.ptr(), i, list_from(tensor, dim + 1, offset + i * stride, signals));
  }
  return list.release().ptr();
}

}  // namespace

Scalar only_element(const Tensor& tensor) {
  if (tensor.is_cpu()) return Scalar::load(tensor.raw_data(), tensor.dtype());
  return only_element(on_host(tensor, "item"));
}

Tensor on_host(const Tensor& tensor, const char* reader) {
  check<NotImplementedError>(!tensor.is_meta(), reader, ": a Meta tensor has no data to read");
  return tensor.is_cpu() ? tensor : tensor.to(Device(kCPU), tensor.dtype());
}

PyObject* to_list(const Tensor& tensor) {
  // Making a list may start the garbage collector, and with it any Python code.
  const PinnedTensor pinned(on_host(tensor, "tolist"));
  SignalCheck signals;
  return list_from(*pinned, 0, 0, signals);
}

}  // namespace at::inline mini::python
