#include "advanced_index.h"

#include "arguments.h"
#include "foreign_objects.h"
#include "from_data.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

bool is_mask(const Tensor& tensor) { return tensor.dtype() == kBool || tensor.dtype() == kByte; }

bool is_index_sequence(PyObject* object) {
  if (PySequence_Check(object) != 0) return !PyUnicode_Check(object) && !PyBytes_Check(object);
  return has_heap_type(object) && is_foreign_array(object);
}

/// As in PyTorch, a short list with anything but numbers in it stands for a tuple.
bool stands_for_tuple(PyObject* key) {
  constexpr Py_ssize_t kLongest = 31;
  if (!PyList_Check(key) || PyList_Size(key) > kLongest) return false;
  for (Py_ssize_t i = 0; i < PyList_Size(key); ++i) {
    PyObject* item = PyList_GetItem(key, i);
    if (item == Py_None || item == Py_Ellipsis || PySlice_Check(item) || is_index_sequence(item)) {
      return true;
    }
  }
  return false;
}

/// Turns a bool, a list or an array into a tensor, and leaves other entries as they are.
nb::object as_index_tensor(nb::handle entry) {
  if (is_tensor(entry.ptr()) || !(PyBool_Check(entry.ptr()) || is_index_sequence(entry.ptr()))) {
    return nb::borrow(entry);
  }
  Tensor tensor = tensor_from_data(entry.ptr());
  // An empty list says nothing about its dtype.
  if (tensor.numel() == 0 && !is_mask(tensor)) tensor = tensor.to(kLong);
  return nb::steal(wrap(std::move(tensor)));
}

/// How many of the indexed tensor's dimensions an entry stands for.
int64_t dims_taken_by(PyObject* entry) {
  if (entry == Py_None || entry == Py_Ellipsis) return 0;
  return is_tensor(entry) && is_mask(unwrap(entry)) ? unwrap(entry).dim() : 1;
}

}  // namespace

bool is_advanced_entry(PyObject* entry) {
  if (!is_tensor(entry)) return is_index_sequence(entry);
  return unwrap(entry).dim() > 0 || is_mask(unwrap(entry));
}

AdvancedIndex::AdvancedIndex(PyObject* key, int64_t rank) {
  const nb::object given = PyTuple_Check(key) || stands_for_tuple(key)
                               ? owned(PySequence_Tuple(key))
                               : nb::make_tuple(nb::handle(key));
  nb::list entries;
  int64_t unindexed = rank;
  for (const nb::handle entry : given) {
    const nb::object converted = as_index_tensor(entry);
    entries.append(converted);
    unindexed -= dims_taken_by(converted.ptr());
  }

  const nb::object whole = owned(PySlice_New(nullptr, nullptr, nullptr));
  nb::list basic;
  int64_t skipped = 0;  // the dimensions of the view since the last index tensor
  for (const nb::handle entry : entries) {
    if (!is_tensor(entry.ptr()) || !is_advanced_entry(entry.ptr())) {
      basic.append(entry);
      if (entry.ptr() == Py_Ellipsis) skipped += std::max<int64_t>(std::exchange(unindexed, 0), 0);
      if (entry.is_none() || PySlice_Check(entry.ptr())) ++skipped;
      continue;
    }
    for (; skipped > 0; --skipped) indices.append(nb::none());
    const int64_t taken = dims_taken_by(entry.ptr());
    for (int64_t i = 0; i < taken; ++i) basic.append(whole);
    if (taken > 0) {
      indices.append(entry);
    } else {  // a lone bool is the mask of a new dimension
      basic.append(nb::none());
      indices.append(nb::steal(wrap(unwrap(entry.ptr()).unsqueeze(0))));
    }
  }
  basic_key = nb::tuple(basic);
}

}  // namespace at::inline mini::python
