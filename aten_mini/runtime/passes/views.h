#pragma once

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// `whole` fills its storage, and has the elements of `other`, which broadcasts to it. This gives
/// the view of `other` that has the elements of `view`, which is in the storage of `whole`. It is
/// undefined if strides cannot express that.
///
/// If `may_group`, dimension -3 may shrink by a factor, where each of its entries stood that many
/// times in a row.
Tensor translate(SizeTape& sizes, const Tensor& view, const Tensor& whole, const Tensor& other,
                 bool may_group = false);

/// The same where `other` is what a pointwise step, or a conversion, makes `whole` of.
Tensor translate_across_dtypes(SizeTape& sizes, const Tensor& view, const Tensor& whole,
                               const Tensor& other, bool may_group = false);

/// The stride of `tensor` along a dimension, counted from the end, of one to which it broadcasts.
Size stride_along(SizeTape& sizes, const Tensor& tensor, const Tensor& whole, int64_t dim);

bool is_contiguous(SizeTape& sizes, const Tensor& tensor);

/// A sequence as an image of height 1.
Tensor as_image(SizeTape& sizes, const Tensor& tensor);

/// With the last two dimensions swapped.
Tensor transposed(SizeTape& sizes, const Tensor& matrices);

}  // namespace at::inline mini::runtime::detail
