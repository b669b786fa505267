#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/native/join_functions.h>
#include <aten_mini/structured/overlap.h>

namespace at::inline mini::native {
namespace {

detail::PooledVector<Tensor> with_new_dim(Backend backend, TensorList tensors, int64_t dim) {
  check(!tensors.empty(), "tensors cannot be empty");
  detail::PooledVector<Tensor> layers;
  for (const Tensor& tensor : tensors) {
    check(tensor.sizes() == tensors[0].sizes(), "the tensors must have one shape, got ",
          tensors[0].sizes(), " and ", tensor.sizes());
    layers.push_back(via::unsqueeze(backend, tensor, dim));
  }
  return layers;
}

void replace_part(Backend backend, Tensor part, const Tensor& src) {
  check(part.sizes() == src.sizes(), "src must have shape ", part.sizes(), ", got ", src.sizes());
  via::copy_(backend, part, src);
}

/// A copy of `self` in which the view that `part` makes of it holds `src`.
template <class F>
Tensor with_part_replaced(Backend backend, const Tensor& self, const Tensor& src, F part) {
  Tensor result = via::clone(backend, self);
  replace_part(backend, part(result), src);
  return result;
}

/// A copy of `self` that lies in a copy of its whole storage as `self` does in the original.
Tensor clone_with_storage(Backend backend, const Tensor& self) {
  const int64_t count = static_cast<int64_t>(self.storage().nbytes()) / self.element_size();
  const Tensor all = via::clone(backend, via::as_strided(backend, self, {count}, {1}, 0));
  return via::as_strided(backend, all, self.sizes(), self.strides(), self.storage_offset());
}

}  // namespace

Tensor stack(Backend backend, TensorList tensors, int64_t dim) {
  return via::cat(backend, with_new_dim(backend, tensors, dim), dim);
}

Tensor& stack_out(Backend backend, TensorList tensors, int64_t dim, Tensor& out) {
  return via::cat_out(backend, out, with_new_dim(backend, tensors, dim), dim);
}

Tensor repeat(Backend backend, const Tensor& self, IntArrayRef repeats) {
  check(repeats.size() >= self.sizes().size(), "repeats must have at least the ", self.dim(),
        " dimensions of self, got ", repeats);
  checked_numel(repeats);
  // Each dimension gets one of its repeats in front of it. Those of size 1 are left out.
  const size_t added = repeats.size() - self.sizes().size();
  DimVector shape;
  DimVector spread;
  DimVector expanded;
  for (size_t d = 0; d < repeats.size(); ++d) {
    const int64_t size = d < added ? 1 : self.sizes()[d - added];
    shape.push_back(checked_mul(size, repeats[d]));
    if (repeats[d] != 1) {
      spread.push_back(1);
      expanded.push_back(repeats[d]);
    }
    if (size != 1) {
      spread.push_back(size);
      expanded.push_back(size);
    }
  }
  const Tensor copies = via::expand(backend, via::view(backend, self, spread), expanded);
  return via::view(backend, via::clone(backend, copies, MemoryFormat::Contiguous), shape);
}

Tensor repeat_interleave(Backend backend, const Tensor& self, int64_t repeats,
                         std::optional<int64_t> dim, std::optional<int64_t> output_size) {
  check(repeats >= 0, "repeats cannot be negative, got ", repeats);
  const Tensor source = dim && self.dim() > 0 ? self : via::flatten(backend, self);
  const int64_t d = wrap_dim(dim.value_or(0), source.dim());
  const int64_t size = checked_mul(source.size(d), repeats);
  check(output_size.value_or(size) == size, "output_size must be ", size, ", got ",
        output_size.value_or(size));
  const Tensor spread = via::unsqueeze(backend, source, d + 1);
  DimVector shape(spread.sizes());
  shape[d + 1] = repeats;
  const Tensor copies =
      via::clone(backend, via::expand(backend, spread, shape), MemoryFormat::Contiguous);
  return via::flatten(backend, copies, d, d + 1);
}

Tensor roll(Backend backend, const Tensor& self, IntArrayRef shifts, IntArrayRef dims) {
  if (dims.empty() && shifts.size() == 1) {
    return via::view(backend,
                     roll(backend, via::reshape(backend, self, {self.numel()}), shifts, {0}),
                     self.sizes());
  }
  check(!shifts.empty() && shifts.size() == dims.size(),
        "there must be one shift for each of dims, got ", shifts, " and ", dims);
  if (self.numel() == 0) return via::clone(backend, self);
  Tensor result = self;
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t cut = -(shifts[i] % self.size(dims[i]));
    result = via::cat(
        backend,
        {via::slice(backend, result, dims[i], cut), via::slice(backend, result, dims[i], 0, cut)},
        dims[i]);
  }
  return result;
}

Tensor pixel_shuffle(Backend backend, const Tensor& self, int64_t upscale_factor) {
  check(self.dim() >= 3,
        "self must have at least 3 dimensions (channel, height, width), got shape ", self.sizes());
  check(upscale_factor > 0, "upscale_factor must be positive, got ", upscale_factor);
  const int64_t r = upscale_factor;
  check(self.size(-3) % checked_mul(r, r) == 0, "the ", self.size(-3),
        " channels must be a multiple of the square of upscale_factor, got ", r);
  const int64_t channels = self.size(-3) / (r * r);
  DimVector shape(self.sizes().slice(0, self.sizes().size() - 3));
  DimVector spread = shape;
  shape.append({channels, checked_mul(self.size(-2), r), checked_mul(self.size(-1), r)});
  spread.append({channels, self.size(-2), r, self.size(-1), r});
  Tensor result =
      via::empty(backend, shape, self.options(),
                 self.dim() == 4 ? self.suggest_memory_format() : MemoryFormat::Contiguous);
  Tensor cells = via::view(backend, result, spread);
  const Tensor source = via::unflatten(backend, self, -3, {channels, r, r});
  via::copy_(backend, cells, via::movedim(backend, source, {-4, -3}, {-3, -1}));
  return result;
}

Tensor slice_scatter(Backend backend, const Tensor& self, const Tensor& src, int64_t dim,
                     std::optional<int64_t> start, std::optional<int64_t> end, int64_t step) {
  return with_part_replaced(backend, self, src, [&](const Tensor& whole) {
    return via::slice(backend, whole, dim, start, end, step);
  });
}

Tensor select_scatter(Backend backend, const Tensor& self, const Tensor& src, int64_t dim,
                      int64_t index) {
  return with_part_replaced(backend, self, src, [&](const Tensor& whole) {
    return via::select(backend, whole, dim, index);
  });
}

Tensor diagonal_scatter(Backend backend, const Tensor& self, const Tensor& src, int64_t offset,
                        int64_t dim1, int64_t dim2) {
  return with_part_replaced(backend, self, src, [&](const Tensor& whole) {
    return via::diagonal(backend, whole, offset, dim1, dim2);
  });
}

Tensor as_strided_scatter(Backend backend, const Tensor& self, const Tensor& src, IntArrayRef size,
                          IntArrayRef stride, std::optional<int64_t> storage_offset) {
  // As in PyTorch, each element of an expanded tensor gets a place of its own first.
  Tensor result =
      detail::is_expanded(self) ? via::clone(backend, self) : clone_with_storage(backend, self);
  replace_part(backend, via::as_strided(backend, result, size, stride, storage_offset), src);
  return result;
}

}  // namespace at::inline mini::native
