#include <aten_mini/native/sum.h>

namespace at::inline mini::native {

void sum_IntList_meta::meta(const TensorBase& self, OptionalIntArrayRef dim, bool keepdim,
                            std::optional<ScalarType> dtype) {
  const ScalarType natural = self.is_floating_point() ? self.dtype() : kLong;
  build_reduction(self, dim, keepdim, dtype.value_or(requested_options(natural).dtype()));
}

}  // namespace at::inline mini::native
