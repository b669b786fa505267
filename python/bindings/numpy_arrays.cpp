#include <bit>

#include "buffer.h"
#include "foreign_objects.h"
#include "module.h"
#include "size.h"
#include "tensor_object.h"

// Sharing memory with NumPy.

namespace at::inline mini::python {
namespace {

using namespace nb::literals;

nb::object from_numpy(nb::handle ndarray) {
  if (!is_ndarray(ndarray)) {
    fail<TypeError>("from_numpy: expected a numpy.ndarray, got ", type_name(ndarray.ptr()));
  }
  auto buffer = Buffer::of(ndarray.ptr());
  if (!buffer) refuse_array("from_numpy", ndarray.ptr());
  const ForeignArray array = buffer->array("from_numpy");
  const std::string obstacle = array.obstacle();
  check<ValueError>(obstacle.empty(), "from_numpy: the array cannot be shared: ", obstacle,
                    "; aten_mini.tensor(array) makes a copy");
  return nb::steal(wrap(array.share(std::move(buffer))));
}

/// The base of an exported array, which NumPy reads through `__array_interface__`.
struct ArrayExport {
  explicit ArrayExport(nb::handle object) : tensor(tensor_argument(object)) {
    check<TypeError>(!tensor->is_meta(), "numpy: a Meta tensor has no data to share");
    check<TypeError>(tensor->is_cpu(), "numpy: the tensor is on ", tensor->device(),
                     "; copy it with cpu() first");
    check<TypeError>(tensor->dtype() != kBFloat16,
                     "numpy: NumPy has no bfloat16; convert the tensor with float() first");
  }

  nb::dict interface() const {
    const ScalarType dtype = tensor->dtype();
    const char* order = std::endian::native == std::endian::little ? "<" : ">";
    const char* kind = isFloatingType(dtype)  ? "f"
                       : isComplexType(dtype) ? "c"
                       : dtype == kBool       ? "b"
                       : dtype == kByte       ? "u"
                                              : "i";
    DimVector strides(tensor->strides());
    for (int64_t& stride : strides) {
      // Only a stride that is never taken can overflow.
      if (__builtin_mul_overflow(stride, tensor->element_size(), &stride)) stride = 0;
    }
    // NumPy wants an address even for no elements.
    const void* data = tensor->numel() > 0 ? static_cast<const void*>(tensor->raw_data()) : this;

    nb::dict fields;
    fields["version"] = 3;
    fields["typestr"] = str(order, kind, elementSize(dtype)).c_str();
    fields["shape"] = nb::steal(make_int_tuple(tensor->sizes()));
    fields["strides"] = nb::steal(make_int_tuple(strides));
    fields["data"] =
        nb::make_tuple(reinterpret_cast<uintptr_t>(data), tensor->storage().is_read_only());
    return fields;
  }

  PinnedTensor tensor;
};

}  // namespace

void bind_arrays(nb::module_& module) {
  module.def("from_numpy", from_numpy, "ndarray"_a,
             "A tensor that shares the memory of a NumPy array, and is read-only if that is.");
  module.def("_check_unmasked", check_unmasked, "object"_a.none());
  nb::class_<ArrayExport>(module, "_ArrayExport", nb::is_final())
      .def(nb::init<nb::handle>())
      .def_prop_ro("__array_interface__", &ArrayExport::interface);
}

}  // namespace at::inline mini::python
