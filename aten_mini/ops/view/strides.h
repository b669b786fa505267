#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::native {

/// `sizes` with its one -1, if it has one, worked out so that there are `numel` elements.
DimVector infer_sizes(IntArrayRef sizes, int64_t numel);

/// Finds the strides under which `self` has the shape `sizes`, and says whether there are any.
bool find_view_strides(const TensorBase& self, IntArrayRef sizes, DimVector& strides);

}  // namespace at::inline mini::native
