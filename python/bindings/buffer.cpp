#include "buffer.h"

#include <bit>
#include <string_view>

#include <aten_mini/core/geometry.h>

#include "foreign_objects.h"

namespace at::inline mini::python {
namespace {

/// A format of the `struct` module: an optional byte order, and a code.
struct Format {
  explicit Format(const char* text) : code(text == nullptr ? "B" : text) {
    if (code.find_first_of("@=<>!") != 0) return;
    const bool is_little = std::endian::native == std::endian::little;
    is_swapped = is_little ? code[0] == '>' || code[0] == '!' : code[0] == '<';
    code.remove_prefix(1);
  }

  std::string_view code;
  bool is_swapped = false;
};

ScalarType signed_integer_of(Py_ssize_t size) {
  return size == 1 ? kChar : size == 2 ? kShort : size == 4 ? kInt : kLong;
}

}  // namespace

std::unique_ptr<Buffer> Buffer::of(PyObject* object) {
  if (PyObject_CheckBuffer(object) == 0) return nullptr;
  check_unmasked(object);
  std::unique_ptr<Buffer> buffer(new Buffer);
  if (PyObject_GetBuffer(object, &buffer->view_, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return nullptr;
  }
  // NumPy's scalars for dates and durations offer their eight bytes.
  const bool is_bytes = buffer->rank() == 1 && buffer->view_.len == 8 && buffer->dtype() == kByte;
  if (is_bytes && declared_rank(object) == 0) return nullptr;
  return buffer;
}

Buffer::~Buffer() {
  // After the interpreter has gone there is nobody to give the memory back to.
  if (Py_IsInitialized() == 0) return;
  const nb::gil_scoped_acquire lock;
  PyBuffer_Release(&view_);
}

ScalarType Buffer::dtype() const {
  const std::string_view code = Format(view_.format).code;
  ScalarType dtype = ScalarType::Undefined;
  switch (code.size() == 1 ? code[0] : '\0') {
    case '?': dtype = kBool; break;
    case 'B': dtype = kByte; break;
    case 'e': dtype = kHalf; break;
    case 'f': dtype = kFloat; break;
    case 'd': dtype = kDouble; break;
    case 'b':
    case 'h':
    case 'i':
    case 'l':
    case 'q':
    case 'n': dtype = signed_integer_of(view_.itemsize); break;
    default: dtype = code == "Zf" ? kComplexFloat : code == "Zd" ? kComplexDouble : dtype;
  }
  return static_cast<Py_ssize_t>(elementSize(dtype)) == view_.itemsize ? dtype
                                                                       : ScalarType::Undefined;
}

ForeignArray Buffer::array(const char* reader) const {
  ForeignArray array;
  array.dtype = dtype();
  if (array.dtype == ScalarType::Undefined) refuse_array(reader, view_.obj);
  array.data = static_cast<char*>(view_.buf);
  array.is_read_only = view_.readonly != 0;
  array.is_byte_swapped = Format(view_.format).is_swapped && view_.itemsize > 1;
  for (int dim = 0; dim < rank(); ++dim) array.sizes.push_back(view_.shape[dim]);
  // ctypes leaves out the strides even when asked for them.
  if (view_.strides == nullptr) {
    array.set_strides(contiguous_strides(array.sizes));
  } else {
    for (int dim = 0; dim < rank(); ++dim) array.byte_strides.push_back(view_.strides[dim]);
  }
  return array;
}

std::optional<TypedScalar> read_array_scalar(PyObject* object) {
  const auto buffer = Buffer::of(object);
  if (!buffer || buffer->rank() != 0 || buffer->dtype() == ScalarType::Undefined) {
    return std::nullopt;
  }
  const ForeignArray array = buffer->array("scalar");
  alignas(8) char element[kMaxElementSize];
  array.read_element(array.data, element);
  return TypedScalar{Scalar::load(element, array.dtype), array.dtype};
}

}  // namespace at::inline mini::python
