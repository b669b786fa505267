#include <aten_mini/core/geometry.h>
#include <aten_mini/ops/view/strides.h>

namespace at::inline mini::native {

DimVector infer_sizes(IntArrayRef sizes, int64_t numel) {
  if (sizes.size() > kMaxDims) detail::fail_too_many_dims(sizes.size());
  DimVector inferred(sizes);
  int64_t* open = nullptr;
  for (int64_t& size : inferred) {
    if (size >= 0) continue;
    check(size == -1 && open == nullptr, "a shape may have one -1 and no other negative size, got ",
          sizes);
    open = &size;
    size = 1;
  }
  const int64_t known = checked_numel(inferred);
  check(open == nullptr || known != 0 || numel != 0, "the -1 in shape ", sizes,
        " could be any size, as there are no elements");
  check(open != nullptr ? known != 0 && numel % known == 0 : known == numel, "the shape ", sizes,
        " cannot hold exactly ", numel, " elements");
  if (open != nullptr) *open = numel / known;
  return inferred;
}

bool find_view_strides(const TensorBase& self, IntArrayRef sizes, DimVector& strides) {
  if (self.numel() == 0 && self.sizes() == sizes) {
    strides = self.strides();
    return true;
  }
  if ((self.unsafeGetTensorImpl()->flags & detail::TensorImpl::kCanonical) != 0 ||
      self.numel() == 0) {
    strides = contiguous_strides(sizes);
    return true;
  }
  // The old dimensions fall into runs that are evenly spaced in memory. From the inside out, the
  // new dimensions must divide up each run exactly.
  strides.resize(sizes.size());
  size_t next = sizes.size();
  for (size_t d = self.sizes().size(); d > 0;) {
    const int64_t spacing = self.strides()[d - 1];
    int64_t run = self.sizes()[--d];
    for (; d > 0; --d) {
      if (self.sizes()[d - 1] != 1 && self.strides()[d - 1] != checked_mul(run, spacing)) break;
      run *= self.sizes()[d - 1];
    }
    int64_t covered = 1;
    for (; next > 0 && (covered < run || sizes[next - 1] == 1); --next) {
      strides[next - 1] = checked_mul(covered, spacing);
      covered *= sizes[next - 1];
    }
    if (covered != run) return false;
  }
  return next == 0;
}

}  // namespace at::inline mini::native
