#pragma once

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/tensor_base.h>

// What the meta functions and impls of reductions agree on.

namespace at::inline mini::native {

inline constexpr uint64_t kAllDims = ~uint64_t{0};

/// One bit for each of `dims`, or for every dimension if there are none.
inline uint64_t reduced_dims(const TensorBase& self, OptionalIntArrayRef dims) {
  return dims && !dims->empty() ? dim_mask(*dims, self.dim()) : kAllDims;
}

inline uint64_t reduced_dims(const TensorBase& self, std::optional<int64_t> dim) {
  return dim ? dim_mask(*dim, self.dim()) : kAllDims;
}

inline uint64_t one_dim(const TensorBase& self, int64_t dim) { return dim_mask(dim, self.dim()); }

/// How many elements go into each result.
inline int64_t reduced_count(const TensorBase& self, uint64_t dims) {
  DimVector sizes;
  for (size_t d = 0; d < self.sizes().size(); ++d) {
    if (((dims >> d) & 1U) != 0) sizes.push_back(self.sizes()[d]);
  }
  return checked_numel(sizes);
}

}  // namespace at::inline mini::native
