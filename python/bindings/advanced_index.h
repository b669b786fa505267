#pragma once

#include "python_api.h"

namespace at::inline mini::python {

/// A key with tensors, lists or arrays in it, as the two steps that it stands for.
struct AdvancedIndex {
  /// Takes apart a key for a tensor with `rank` dimensions.
  AdvancedIndex(PyObject* key, int64_t rank);

  /// A key of integers, slices and None, which gives a view.
  nb::object basic_key;
  /// The `indices` with which aten::index then picks from that view. It may be empty.
  nb::list indices;
};

/// Whether an entry of a key needs an AdvancedIndex.
bool is_advanced_entry(PyObject* entry);

}  // namespace at::inline mini::python
