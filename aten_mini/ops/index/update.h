#pragma once

#include <string_view>

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/make_tensor.h>

// What the backends of the operators that write through indices agree on.

namespace at::inline mini::native {

enum class Update : uint8_t { Assign, Add, Multiply, Largest, Smallest, Mean };

/// For a `reduce` that the meta function has accepted.
inline Update update_for(std::string_view reduce) {
  if (reduce == "add" || reduce == "sum") return Update::Add;
  if (reduce == "amax") return Update::Largest;
  if (reduce == "amin") return Update::Smallest;
  return reduce == "mean" ? Update::Mean : Update::Multiply;
}

/// Only the corner of `src` that `index` covers is used.
inline TensorBase corner_of(const TensorBase& src, const TensorBase& index) {
  const DimVector shape = index.dim() > 0 ? DimVector(index.sizes()) : DimVector{1};
  DimVector strides(src.strides());
  strides.resize(shape.size());
  return detail::make_view(src, shape, strides, src.storage_offset());
}

/// The mean of `count` > 0 elements. Integers round down.
template <class T>
AT_HOST_DEVICE T mean_of(T total, T count) {
  if constexpr (std::is_integral_v<T>) {
    return total / count - (total % count < 0 ? 1 : 0);
  } else {
    return total / count;
  }
}

}  // namespace at::inline mini::native
