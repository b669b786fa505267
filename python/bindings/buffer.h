#pragma once

#include <optional>

#include "foreign_memory.h"
#include "python_api.h"

// Arrays come in through the buffer protocol, so that reading one never needs NumPy's headers.

namespace at::inline mini::python {

/// A hold on the memory of an object with the buffer protocol.
class Buffer final : public ForeignOwner {
 public:
  /// Null if the object offers no strided buffer of its elements. Refuses a masked array.
  static std::unique_ptr<Buffer> of(PyObject* object);
  ~Buffer() override;

  int rank() const { return view_.ndim; }
  /// Undefined if the elements are of none of our dtypes.
  ScalarType dtype() const;
  /// Raises TypeError, in the name of `reader`, if the dtype is undefined.
  ForeignArray array(const char* reader) const;

 private:
  Buffer() = default;

  Py_buffer view_{};
};

struct TypedScalar {
  Scalar value;
  ScalarType dtype;
};

/// The value of a NumPy scalar or a 0-dim array.
std::optional<TypedScalar> read_array_scalar(PyObject* object);

}  // namespace at::inline mini::python
