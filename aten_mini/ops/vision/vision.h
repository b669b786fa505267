#pragma once

#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::native {

/// The arguments of `nms`, on any device.
void check_boxes(const TensorBase& dets, const TensorBase& scores);

}  // namespace at::inline mini::native
