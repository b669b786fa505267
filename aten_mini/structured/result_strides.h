#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_base.h>

// The strides of a new tensor that takes after others. They are PyTorch's even where a size of 1
// leaves a choice, because exported graphs and `view` depend on them.

namespace at::inline mini {

/// For the result of a pointwise operator, to whose `shape` the inputs broadcast.
AT_API DimVector pointwise_strides(IntArrayRef shape, ArrayRef<const TensorBase*> inputs);

/// For a copy of `model` in `format`. By default, its dimensions keep their order in memory.
AT_API DimVector strides_like(const TensorBase& model,
                              std::optional<MemoryFormat> format = std::nullopt);

}  // namespace at::inline mini
