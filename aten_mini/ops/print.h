#pragma once

#include <iosfwd>

#include <aten_mini/Tensor.h>

namespace at::inline mini {

/// Prints the elements in nested brackets, with only the ends of a large tensor, and then the
/// shape, dtype and device.
AT_API std::ostream& operator<<(std::ostream& stream, const Tensor& tensor);
AT_API std::ostream& operator<<(std::ostream& stream, const Scalar& value);
AT_API std::ostream& operator<<(std::ostream& stream, IntArrayRef values);
AT_API std::ostream& operator<<(std::ostream& stream, ScalarType dtype);
AT_API std::ostream& operator<<(std::ostream& stream, Device device);

}  // namespace at::inline mini
