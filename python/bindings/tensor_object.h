#pragma once

#include <vector>

#include <aten_mini/Tensor.h>

#include "python_api.h"

namespace at::inline mini::python {

/// An instance of `aten_mini.Tensor`. The class is final, and its tensor is always defined.
struct TensorObject {
  PyObject ob_base;
  Tensor tensor;
  PyObject* weak_references;
};

inline PyTypeObject* tensor_type = nullptr;

inline bool is_tensor(PyObject* object) { return Py_TYPE(object) == tensor_type; }
inline Tensor& unwrap(PyObject* object) { return reinterpret_cast<TensorObject*>(object)->tensor; }

/// Returns a new reference: a Tensor, or None for an undefined one.
PyObject* wrap(TensorBase&& tensor);

/// The tensor in an argument of a hand-written function. Anything else is a TypeError.
const Tensor& tensor_argument(nb::handle object);

/// Another header over the same elements.
Tensor alias_of(const TensorBase& tensor);

/// A tensor's elements, held in place: whatever other code does to the original, the geometry and
/// the address seen here do not change.
class PinnedTensor {
 public:
  explicit PinnedTensor(const TensorBase& tensor) : tensor_(alias_of(tensor)) {
    tensor_.storage().pin();
  }
  PinnedTensor(const PinnedTensor&) = delete;
  PinnedTensor& operator=(const PinnedTensor&) = delete;
  ~PinnedTensor() { tensor_.storage().unpin(); }

  const Tensor& operator*() const { return tensor_; }
  const Tensor* operator->() const { return &tensor_; }

 private:
  Tensor tensor_;
};

using TypeSlots = std::vector<PyType_Slot>;

// The parts of the class, each in a file of its own.
void add_member_slots(TypeSlots& slots);
void add_arithmetic_slots(TypeSlots& slots);
void add_indexing_slots(TypeSlots& slots);

}  // namespace at::inline mini::python
