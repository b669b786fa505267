#pragma once

#include <aten_mini/core/tensor_base.h>
#include <aten_mini/ops/formula.h>

namespace at::inline mini::native {

/// The arguments of `nms`, on any device.
void check_boxes(const TensorBase& dets, const TensorBase& scores);

/// The order in which `nms` takes boxes: the higher score first, NaN before all, and the earlier of
/// equals.
template <class T>
AT_HOST_DEVICE bool goes_before(T score, int64_t index, T other_score, int64_t other_index) {
  if (formula::is_nan(score) != formula::is_nan(other_score)) return formula::is_nan(score);
  return score > other_score || (!(score < other_score) && index < other_index);
}

}  // namespace at::inline mini::native
