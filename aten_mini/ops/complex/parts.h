#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::detail {

enum class Part : uint8_t { Real, Imaginary };

/// A view of one part of each element of a complex tensor.
TensorBase part_of(const TensorBase& tensor, Part part);

/// A view of both, along a further last dimension.
TensorBase as_pairs(const TensorBase& tensor);

}  // namespace at::inline mini::detail
