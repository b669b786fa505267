#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::native {

/// What indexing some dimensions of a tensor by tensors selects. The indices broadcast together,
/// and their shape takes the place of those dimensions if they are neighbours, or else goes first.
struct Selection {
  /// `dims` ascend, and there is one for each of `indices`.
  Selection(const TensorBase& self, TensorBaseList indices, IntArrayRef dims);

  /// One of the strides or sizes of the indexed tensor for each of its other dimensions, around
  /// `inserted`.
  DimVector around(IntArrayRef of_self, IntArrayRef inserted) const;

  uint64_t indexed;
  /// Where the indices' dimensions start in the result.
  size_t position;
  DimVector index_shape;
  DimVector shape;
};

/// Checks the arguments of `masked_select`, and gives the shape to which they broadcast.
DimVector shape_to_select_from(const TensorBase& self, const TensorBase& mask);

/// The `mode` of an embedding bag.
enum BagMode : uint8_t { kBagSum, kBagMean, kBagMax };

}  // namespace at::inline mini::native
