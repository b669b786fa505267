// The views that are made of primitive ones.

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/dispatch/result_list.h>
#include <aten_mini/native/view_functions.h>
#include <aten_mini/ops/view/strides.h>

namespace at::inline mini::native {
namespace {

int64_t size_to_divide(const Tensor& self, int64_t dim) {
  check(self.dim() > 0, "self must have at least one dimension");
  return self.size(dim);
}

int64_t divide_rounding_up(int64_t a, int64_t b) { return a == 0 ? 0 : (a - 1) / b + 1; }

std::vector<Tensor> equal_pieces(Backend backend, const Tensor& self, int64_t dim, int64_t count,
                                 int64_t length) {
  std::vector<Tensor> pieces = detail::result_list(count);
  for (int64_t i = 0; i < count; ++i) {
    const auto end = i + 1 < count ? std::optional((i + 1) * length) : std::nullopt;
    pieces.push_back(via::slice(backend, self, dim, i * length, end));
  }
  return pieces;
}

}  // namespace

Tensor view_as(Backend backend, const Tensor& self, const Tensor& other) {
  return via::view(backend, self, other.sizes());
}

Tensor expand_as(Backend backend, const Tensor& self, const Tensor& other) {
  return via::expand(backend, self, other.sizes());
}

Tensor reshape_as(Backend backend, const Tensor& self, const Tensor& other) {
  return reshape(backend, self, other.sizes());
}

Tensor reshape(Backend backend, const Tensor& self, IntArrayRef shape) {
  DimVector strides;
  if (self.is_contiguous() || find_view_strides(self, infer_sizes(shape, self.numel()), strides)) {
    return via::view(backend, self, shape);
  }
  return via::view(backend, via::clone(backend, self, MemoryFormat::Contiguous), shape);
}

Tensor flatten(Backend backend, const Tensor& self, int64_t start_dim, int64_t end_dim) {
  const int64_t first = wrap_dim(start_dim, self.dim(), "start_dim");
  const int64_t last = wrap_dim(end_dim, self.dim(), "end_dim");
  check(first <= last, "start_dim cannot come after end_dim, got ", start_dim, " and ", end_dim);
  if (self.dim() == 0) return reshape(backend, self, 1);
  if (first == last) return self;
  DimVector shape(self.sizes().slice(0, first));
  shape.push_back(checked_numel(self.sizes().slice(first, last - first + 1)));
  shape.append(self.sizes().slice(last + 1));
  return reshape(backend, self, shape);
}

Tensor unflatten(Backend backend, const Tensor& self, int64_t dim, IntArrayRef sizes) {
  const int64_t d = wrap_dim(dim, self.dim());
  check(!sizes.empty(), "sizes cannot be empty");
  DimVector shape(self.sizes().slice(0, d));
  shape.append(infer_sizes(sizes, size_to_divide(self, d)));
  shape.append(self.sizes().slice(d + 1));
  return via::view(backend, self, shape);
}

Tensor t(Backend backend, const Tensor& self) {
  check(self.dim() <= 2, "self must have at most 2 dimensions, got shape ", self.sizes());
  return via::transpose(backend, self, 0, -1);
}

Tensor numpy_T(Backend backend, const Tensor& self) {
  DimVector order;
  for (int64_t d = self.dim(); d-- > 0;) order.push_back(d);
  return via::permute(backend, self, order);
}

Tensor mT(Backend backend, const Tensor& self) {
  check(self.dim() != 1, "the tensor must be a matrix or a batch of them, got shape ",
        self.sizes());
  return via::transpose(backend, self, self.dim() > 0 ? -2 : 0, -1);
}

Tensor positive(Backend /*backend*/, const Tensor& self) {
  check(self.dtype() != kBool, "self cannot be a bool tensor");
  return self;
}

Tensor movedim(Backend backend, const Tensor& self, IntArrayRef source, IntArrayRef destination) {
  check(source.size() == destination.size(), "source and destination must be equally long, got ",
        source, " and ", destination);
  const uint64_t moved = dim_mask(source, self.dim(), "source");
  const uint64_t taken = dim_mask(destination, self.dim(), "destination");
  if (self.dim() == 0) return via::alias(backend, self);
  DimVector order(self.sizes().size());
  for (size_t i = 0; i < source.size(); ++i) {
    order[wrap_dim(destination[i], self.dim())] = wrap_dim(source[i], self.dim());
  }
  // The other dimensions fill the free places in their old order.
  int64_t next = 0;
  for (size_t place = 0; place < order.size(); ++place) {
    if (((taken >> place) & 1U) != 0) continue;
    while (((moved >> next) & 1U) != 0) ++next;
    order[place] = next++;
  }
  return via::permute(backend, self, order);
}

Tensor narrow(Backend backend, const Tensor& self, int64_t dim, int64_t start, int64_t length) {
  check(length >= 0, "length cannot be negative, got ", length);
  const int64_t size = size_to_divide(self, dim);
  check<IndexError>(start >= -size && start <= size, "start must be from ", -size, " to ", size,
                    ", got ", start);
  if (start < 0) start += size;
  check(length <= size - start, "a length of ", length, " from ", start, " exceeds the size ", size,
        " of dimension ", dim);
  return via::slice(backend, self, dim, start, start + length);
}

Tensor narrow(Backend backend, const Tensor& self, int64_t dim, const Tensor& start,
              int64_t length) {
  check(start.dim() == 0 && isIntegralType(start.dtype(), false),
        "start must be a 0-dim integer tensor, got shape ", start.sizes(), " and ", start.dtype());
  return narrow(backend, self, dim, via::_local_scalar_dense(backend, start).toLong(), length);
}

std::vector<Tensor> split(Backend backend, const Tensor& self, int64_t split_size, int64_t dim) {
  const int64_t size = size_to_divide(self, dim);
  check(split_size > 0 || (split_size == 0 && size == 0), "split_size must be positive, got ",
        split_size);
  const int64_t count = size == 0 ? 1 : divide_rounding_up(size, split_size);
  return equal_pieces(backend, self, dim, count, split_size);
}

std::vector<Tensor> chunk(Backend backend, const Tensor& self, int64_t chunks, int64_t dim) {
  const int64_t size = size_to_divide(self, dim);
  check(chunks > 0, "chunks must be positive, got ", chunks);
  const int64_t length = divide_rounding_up(size, chunks);
  const int64_t count = size == 0 ? chunks : divide_rounding_up(size, length);
  return equal_pieces(backend, self, dim, count, length);
}

std::vector<Tensor> split_with_sizes(Backend backend, const Tensor& self, IntArrayRef split_sizes,
                                     int64_t dim) {
  const int64_t size = size_to_divide(self, dim);
  std::vector<Tensor> pieces = detail::result_list(static_cast<int64_t>(split_sizes.size()));
  int64_t start = 0;
  for (const int64_t length : split_sizes) {
    check(length >= 0, "split_sizes cannot be negative, got ", split_sizes);
    const int64_t end = checked_add(start, length);
    pieces.push_back(via::slice(backend, self, dim, std::exchange(start, end), end));
  }
  check(start == size, "split_sizes must add up to the size ", size, " of dimension ", dim,
        ", got ", split_sizes);
  return pieces;
}

std::vector<Tensor> unbind(Backend backend, const Tensor& self, int64_t dim) {
  const int64_t size = self.size(dim);
  std::vector<Tensor> pieces = detail::result_list(size);
  for (int64_t i = 0; i < size; ++i) pieces.push_back(via::select(backend, self, dim, i));
  return pieces;
}

}  // namespace at::inline mini::native
