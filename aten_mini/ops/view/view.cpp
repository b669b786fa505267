// The primitive views: each makes a new header over the same storage, on any device.

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/native/view_functions.h>
#include <aten_mini/ops/view/strides.h>

namespace at::inline mini::native {
namespace {

/// The geometry of a view, which starts as that of its base.
struct Geometry {
  explicit Geometry(const Tensor& base)
      : sizes(base.sizes()), strides(base.strides()), offset(base.storage_offset()) {}

  void advance(size_t dim, int64_t steps) {
    offset = checked_add(offset, checked_mul(steps, strides[dim]));
  }
  void insert(size_t dim, int64_t size, int64_t stride) {
    sizes.insert(dim, size);
    strides.insert(dim, stride);
  }
  void erase(size_t dim) {
    sizes.erase(dim);
    strides.erase(dim);
  }
  Tensor over(const Tensor& base) const {
    return Tensor(detail::make_view(base, sizes, strides, offset));
  }

  DimVector sizes;
  DimVector strides;
  int64_t offset;
};

size_t existing_dim(const Tensor& self, int64_t dim) {
  check<IndexError>(self.dim() > 0, "self must have at least one dimension");
  return static_cast<size_t>(wrap_dim(dim, self.dim()));
}

/// The stride between every `step`-th of `count` elements. It cannot overflow where it is used.
int64_t stepped(int64_t stride, int64_t step, int64_t count) {
  int64_t product = 0;
  if (!__builtin_mul_overflow(stride, step, &product)) return product;
  return count <= 1 ? stride : checked_mul(stride, step);
}

Tensor squeeze_mask(const Tensor& self, uint64_t mask) {
  Geometry view(self);
  for (size_t d = view.sizes.size(); d-- > 0;) {
    if (((mask >> d) & 1U) != 0 && view.sizes[d] == 1) view.erase(d);
  }
  return view.over(self);
}

}  // namespace

Tensor alias(const Tensor& self) {
  return Tensor(detail::make_view(self, self.sizes(), self.strides(), self.storage_offset()));
}

Tensor as_strided(const Tensor& self, IntArrayRef size, IntArrayRef stride,
                  std::optional<int64_t> storage_offset) {
  return Tensor(tensor_from_storage(self.storage(), self.dtype(), size, stride,
                                    storage_offset.value_or(self.storage_offset())));
}

Tensor view(const Tensor& self, IntArrayRef size) {
  const DimVector sizes = infer_sizes(size, self.numel());
  DimVector strides;
  check(find_view_strides(self, sizes, strides), "a tensor of shape ", self.sizes(),
        " and strides ", self.strides(), " has no view of shape ", sizes, "; use reshape");
  return Tensor(detail::make_view(self, sizes, strides, self.storage_offset()));
}

Tensor view(const Tensor& self, ScalarType dtype) {
  check_dtype(dtype, Dtypes::Any);
  Geometry view(self);
  const int64_t from = self.element_size();
  const auto to = static_cast<int64_t>(elementSize(dtype));
  if (from != to) {
    check(self.dim() > 0 && view.strides.back() == 1, "to be seen as ", dtype, ", a tensor of ",
          self.dtype(), " needs a last dimension of stride 1, got strides ", self.strides());
    const auto rescale = [&](int64_t& count, const char* what) {
      const int64_t bytes = checked_mul(count, from);
      check(bytes % to == 0, "to be seen as ", dtype, ", ", what, " of a tensor of ", self.dtype(),
            " must be a multiple of ", to / from, ", got ", count);
      count = bytes / to;
    };
    rescale(view.sizes.back(), "the last size");
    rescale(view.offset, "the offset");
    for (size_t d = 0; d + 1 < view.strides.size(); ++d) rescale(view.strides[d], "each stride");
  }
  return Tensor(tensor_from_storage(self.storage(), dtype, view.sizes, view.strides, view.offset));
}

Tensor expand(const Tensor& self, IntArrayRef size, bool /*implicit*/) {
  check(size.size() >= self.sizes().size(), "size must have at least the ", self.dim(),
        " dimensions of self, got ", size);
  if (size.size() > kMaxDims) detail::fail_too_many_dims(size.size());
  const size_t added = size.size() - self.sizes().size();
  DimVector sizes(size);
  DimVector strides(size.size(), 0);
  for (size_t d = size.size(); d-- > 0;) {
    if (d < added) {
      check(size[d] >= 0, "a new dimension cannot have a negative size, got ", size);
      if (size[d] == 1 && self.dim() > 0) strides[d] = checked_mul(sizes[d + 1], strides[d + 1]);
      continue;
    }
    const int64_t old_size = self.sizes()[d - added];
    if (size[d] == -1) sizes[d] = old_size;
    check(sizes[d] == old_size || old_size == 1, "only a size of 1 can be expanded: shape ",
          self.sizes(), " cannot become ", size);
    if (sizes[d] == old_size) strides[d] = self.strides()[d - added];
  }
  return Tensor(detail::make_view(self, sizes, strides, self.storage_offset()));
}

Tensor permute(const Tensor& self, IntArrayRef dims) {
  check(dims.size() == self.sizes().size(), "dims must name each of the ", self.dim(),
        " dimensions of self, got ", dims);
  dim_mask(dims, self.dim(), "dims");
  Geometry view(self);
  for (size_t d = 0; d < dims.size(); ++d) {
    view.sizes[d] = self.size(dims[d]);
    view.strides[d] = self.stride(dims[d]);
  }
  return view.over(self);
}

Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1) {
  const int64_t a = wrap_dim(dim0, self.dim(), "dim0");
  const int64_t b = wrap_dim(dim1, self.dim(), "dim1");
  Geometry view(self);
  if (a != b) {
    std::swap(view.sizes[a], view.sizes[b]);
    std::swap(view.strides[a], view.strides[b]);
  }
  return view.over(self);
}

Tensor select(const Tensor& self, int64_t dim, int64_t index) {
  const size_t d = existing_dim(self, dim);
  const int64_t size = self.sizes()[d];
  check<IndexError>(index >= -size && index < size, "index ", index,
                    " is out of range for dimension ", d, " of shape ", self.sizes());
  Geometry view(self);
  view.advance(d, index < 0 ? index + size : index);
  view.erase(d);
  return view.over(self);
}

Tensor slice(const Tensor& self, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step) {
  const size_t d = existing_dim(self, dim);
  check(step > 0, "step must be positive, got ", step);
  const int64_t size = self.sizes()[d];
  const auto position = [size](int64_t index, int64_t least) {
    if (index < 0) index += size;
    return index < least ? least : (index > size ? size : index);
  };
  const int64_t first = position(start.value_or(0), 0);
  const int64_t length = position(end.value_or(size), first) - first;
  Geometry view(self);
  view.advance(d, first);
  view.sizes[d] = step == 1 || length == 0 ? length : (length - 1) / step + 1;
  view.strides[d] = stepped(view.strides[d], step, view.sizes[d]);
  return view.over(self);
}

Tensor diagonal(const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2) {
  const int64_t rows = wrap_dim(dim1, self.dim(), "dim1");
  const int64_t columns = wrap_dim(dim2, self.dim(), "dim2");
  check(rows != columns, "dim1 and dim2 must differ, got ", dim1, " and ", dim2);
  Geometry view(self);
  const int64_t height = view.sizes[rows] + (offset < 0 ? offset : 0);
  const int64_t width = view.sizes[columns] - (offset > 0 ? offset : 0);
  const int64_t length = height < width ? height : width;
  if (length > 0) view.advance(offset < 0 ? rows : columns, offset < 0 ? -offset : offset);
  const int64_t stride = checked_add(view.strides[rows], view.strides[columns]);
  view.erase(rows > columns ? rows : columns);
  view.erase(rows > columns ? columns : rows);
  view.insert(view.sizes.size(), length > 0 ? length : 0, stride);
  return view.over(self);
}

Tensor unfold(const Tensor& self, int64_t dimension, int64_t size, int64_t step) {
  const int64_t d = wrap_dim(dimension, self.dim(), "dimension");
  const int64_t length = self.dim() == 0 ? 1 : self.sizes()[d];
  check(size >= 0 && size <= length, "size must be from 0 to ", length, ", got ", size);
  check(step > 0, "step must be positive, got ", step);
  Geometry view(self);
  view.insert(view.sizes.size(), size, self.dim() == 0 ? 1 : self.strides()[d]);
  if (self.dim() > 0) {
    view.sizes[d] = checked_add((length - size) / step, 1);
    view.strides[d] = stepped(view.strides[d], step, view.sizes[d]);
  }
  return view.over(self);
}

Tensor squeeze(const Tensor& self) { return squeeze_mask(self, ~uint64_t{0}); }

Tensor squeeze(const Tensor& self, IntArrayRef dim) {
  return squeeze_mask(self, dim_mask(dim, self.dim()));
}

Tensor unsqueeze(const Tensor& self, int64_t dim) {
  const int64_t d = wrap_dim(dim, self.dim() + 1);
  Geometry view(self);
  view.insert(d, 1, d < self.dim() ? checked_mul(view.sizes[d], view.strides[d]) : 1);
  return view.over(self);
}

}  // namespace at::inline mini::native
