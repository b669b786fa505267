// Composites that stack, turn and spread tensors, most of them after NumPy's.

#include <algorithm>

#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/native/join_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// With `as_columns`, a vector gets its second dimension at the end.
detail::PooledVector<Tensor> raised(Backend backend, TensorList tensors, int64_t rank,
                                    bool as_columns = false) {
  check(!tensors.empty(), "tensors cannot be empty");
  detail::PooledVector<Tensor> parts(tensors.begin(), tensors.end());
  for (Tensor& part : parts) {
    part = as_columns && part.dim() == 1 ? via::unsqueeze(backend, part, 1)
                                         : with_least_rank(backend, part, rank);
  }
  return parts;
}

int64_t horizontal_dim(TensorList tensors) {
  return !tensors.empty() && tensors[0].dim() > 1 ? 1 : 0;
}

}  // namespace

Tensor hstack(Backend backend, TensorList tensors) {
  return via::cat(backend, raised(backend, tensors, 1), horizontal_dim(tensors));
}

Tensor& hstack_out(Backend backend, TensorList tensors, Tensor& out) {
  return via::cat_out(backend, out, raised(backend, tensors, 1), horizontal_dim(tensors));
}

Tensor vstack(Backend backend, TensorList tensors) {
  return via::cat(backend, raised(backend, tensors, 2), 0);
}

Tensor& vstack_out(Backend backend, TensorList tensors, Tensor& out) {
  return via::cat_out(backend, out, raised(backend, tensors, 2), 0);
}

Tensor dstack(Backend backend, TensorList tensors) {
  return via::cat(backend, raised(backend, tensors, 3), 2);
}

Tensor& dstack_out(Backend backend, TensorList tensors, Tensor& out) {
  return via::cat_out(backend, out, raised(backend, tensors, 3), 2);
}

Tensor column_stack(Backend backend, TensorList tensors) {
  return via::cat(backend, raised(backend, tensors, 2, true), 1);
}

Tensor& column_stack_out(Backend backend, TensorList tensors, Tensor& out) {
  return via::cat_out(backend, out, raised(backend, tensors, 2, true), 1);
}

Tensor tile(Backend backend, const Tensor& self, IntArrayRef dims) {
  DimVector repeats(dims);
  while (repeats.size() < self.sizes().size()) repeats.insert(0, 1);
  return via::repeat(backend, self, repeats);
}

Tensor repeat_interleave(Backend backend, const Tensor& repeats,
                         std::optional<int64_t> output_size) {
  if (!output_size) {
    if (!has_values(backend, repeats)) fail_without_values();
    // The kernel names a negative count, even where the sum is negative too.
    output_size = std::max<int64_t>(via::item(backend, via::sum(backend, repeats)).toLong(), 0);
  }
  return via::_repeated_positions(backend, repeats, *output_size);
}

Tensor repeat_interleave(Backend backend, const Tensor& self, const Tensor& repeats,
                         std::optional<int64_t> dim, std::optional<int64_t> output_size) {
  const Tensor source = dim ? self : flattened(backend, self);
  const int64_t size = source.size(dim.value_or(0));
  check(repeats.dim() <= 1 && (repeats.numel() == 1 || repeats.numel() == size),
        "repeats must hold one count, or one for each of the ", size, " slices, got shape ",
        repeats.sizes());
  const Tensor positions =
      repeat_interleave(backend, via::expand(backend, repeats, {size}), output_size);
  return via::index_select(backend, source, dim.value_or(0), positions);
}

Tensor rot90(Backend backend, const Tensor& self, int64_t k, IntArrayRef dims) {
  check(self.dim() >= 2 && dims.size() == 2, "dims must name 2 dimensions of shape ", self.sizes(),
        ", got ", dims);
  dim_mask(dims, self.dim(), "dims");
  const int64_t turns = k & 3;
  if (turns == 0) return via::clone(backend, self, MemoryFormat::Contiguous);
  if (turns == 2) return via::flip(backend, self, dims);
  return via::transpose(backend, via::flip(backend, self, dims[turns == 1 ? 1 : 0]), dims[0],
                        dims[1]);
}

Tensor fliplr(Backend backend, const Tensor& self) {
  check(self.dim() >= 2, "self must have at least 2 dimensions, got shape ", self.sizes());
  return via::flip(backend, self, {1});
}

Tensor flipud(Backend backend, const Tensor& self) {
  check(self.dim() >= 1, "self must have at least one dimension");
  return via::flip(backend, self, {0});
}

Tensor diag(Backend backend, const Tensor& self, int64_t diagonal) {
  check(self.dim() == 1 || self.dim() == 2, "self must have 1 or 2 dimensions, got shape ",
        self.sizes());
  if (self.dim() == 1) return via::diag_embed(backend, self, diagonal);
  return via::clone(backend, via::diagonal(backend, self, diagonal));
}

Tensor diag_embed(Backend backend, const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2) {
  const int64_t rows = wrap_dim(dim1, self.dim() + 1, "dim1");
  const int64_t columns = wrap_dim(dim2, self.dim() + 1, "dim2");
  check(rows != columns, "dim1 and dim2 must differ, got ", dim1, " and ", dim2);
  const int64_t side = checked_add(self.size(-1), checked_mul(offset, offset < 0 ? -1 : 1));
  DimVector shape(self.sizes().slice(0, self.sizes().size() - 1));
  shape.insert(std::min(rows, columns), side);
  shape.insert(std::max(rows, columns), side);
  Tensor result = via::new_zeros(backend, self, shape);
  Tensor diagonal = via::diagonal(backend, result, offset, rows, columns);
  via::copy_(backend, diagonal, self);
  return result;
}

Tensor diagflat(Backend backend, const Tensor& self, int64_t offset) {
  return via::diag_embed(backend, flattened(backend, self), offset);
}

Tensor block_diag(Backend backend, TensorList tensors) {
  if (tensors.empty()) return via::zeros(backend, {1, 0});
  const detail::PooledVector<Tensor> blocks = raised(backend, tensors, 2);
  ScalarType dtype = blocks[0].dtype();
  int64_t rows = 0;
  int64_t columns = 0;
  for (const Tensor& block : blocks) {
    check(block.dim() == 2, "a block can have at most 2 dimensions, got shape ", block.sizes());
    check(block.device() == blocks[0].device(), "the blocks must be on one device, got ",
          blocks[0].device(), " and ", block.device());
    dtype = promote_types(dtype, block.dtype());
    rows = checked_add(rows, block.size(0));
    columns = checked_add(columns, block.size(1));
  }
  Tensor result = via::zeros(backend, {rows, columns}, blocks[0].options().dtype(dtype));
  rows = columns = 0;
  for (const Tensor& block : blocks) {
    Tensor place = via::slice(backend, result, 0, rows, rows + block.size(0));
    place = via::slice(backend, place, 1, columns, columns + block.size(1));
    via::copy_(backend, place, block);
    rows += block.size(0);
    columns += block.size(1);
  }
  return result;
}

Tensor kron(Backend backend, const Tensor& self, const Tensor& other) {
  DimVector outer;
  DimVector inner;
  DimVector shape;
  for (int64_t d = -std::max(self.dim(), other.dim()); d < 0; ++d) {
    const int64_t ours = -d <= self.dim() ? self.size(d) : 1;
    const int64_t theirs = -d <= other.dim() ? other.size(d) : 1;
    outer.append({ours, 1});
    inner.append({1, theirs});
    shape.push_back(checked_mul(ours, theirs));
  }
  const auto spread = [&](const Tensor& tensor, IntArrayRef sizes) {
    return via::view(backend, via::contiguous(backend, tensor), sizes);
  };
  return via::reshape(backend, via::mul(backend, spread(self, outer), spread(other, inner)), shape);
}

Tensor cartesian_prod(Backend backend, TensorList tensors) {
  for (const Tensor& tensor : tensors)
    check(tensor.dim() == 1, "each tensor must have 1 dimension, got shape ", tensor.sizes());
  if (tensors.size() == 1) return tensors[0];
  const Tensor grid = via::stack(backend, via::meshgrid(backend, tensors), -1);
  return via::reshape(backend, grid, {grid.numel() / grid.size(-1), grid.size(-1)});
}

Tensor& fill_diagonal_(Backend backend, Tensor& self, const Scalar& fill_value, bool wrap) {
  check(self.dim() >= 2, "self must have at least 2 dimensions, got shape ", self.sizes());
  check(self.dim() == 2 || std::ranges::count(self.sizes(), self.size(0)) == self.dim(),
        "with more than 2 dimensions, all sizes must be equal, got shape ", self.sizes());
  check_not_expanded(self);
  Tensor diagonal = self;
  if (wrap && self.dim() == 2 && self.size(0) > self.size(1)) {
    // The diagonal starts again after a row without it.
    const int64_t period = self.size(1) + 1;
    const int64_t whole = self.size(0) / period;
    Tensor tall = via::view(backend, via::slice(backend, self, 0, 0, whole * period),
                            {whole, period, self.size(1)});
    tall = via::diagonal(backend, tall, 0, 1, 2);
    via::fill_(backend, tall, fill_value);
    diagonal = via::slice(backend, self, 0, whole * period);
  }
  while (diagonal.dim() > 1) diagonal = via::diagonal(backend, diagonal);
  via::fill_(backend, diagonal, fill_value);
  return self;
}

Tensor pixel_unshuffle(Backend backend, const Tensor& self, int64_t downscale_factor) {
  check(self.dim() >= 3,
        "self must have at least 3 dimensions (channel, height, width), got shape ", self.sizes());
  const int64_t r = downscale_factor;
  check(r > 0 && self.size(-2) % r == 0 && self.size(-1) % r == 0,
        "downscale_factor must be positive and divide the height and width of shape ", self.sizes(),
        ", got ", r);
  const int64_t height = self.size(-2) / r;
  const int64_t width = self.size(-1) / r;
  DimVector shape(self.sizes().slice(0, self.sizes().size() - 3));
  DimVector cells = shape;
  DimVector planes = shape;
  shape.append({checked_mul(self.size(-3), checked_mul(r, r)), height, width});
  cells.append({self.size(-3), height, r, width, r});
  planes.append({self.size(-3), r, r, height, width});
  Tensor result =
      via::empty(backend, shape, self.options(),
                 self.dim() == 4 ? self.suggest_memory_format() : MemoryFormat::Contiguous);
  Tensor target = via::view(backend, result, planes);
  via::copy_(backend, target,
             via::movedim(backend, via::view(backend, self, cells), {-3, -1}, {-4, -3}));
  return result;
}

Tensor channel_shuffle(Backend backend, const Tensor& self, int64_t groups) {
  check(self.dim() > 2, "self must have more than 2 dimensions, got shape ", self.sizes());
  check(groups > 0 && self.size(1) % groups == 0, "groups must be positive and divide the ",
        self.size(1), " channels, got ", groups);
  const int64_t each = self.size(1) / groups;
  Tensor result = via::empty(backend, self.sizes(), self.options(), self.suggest_memory_format());
  Tensor target = via::unflatten(backend, result, 1, {each, groups});
  via::copy_(backend, target,
             via::transpose(backend, via::unflatten(backend, self, 1, {groups, each}), 1, 2));
  return result;
}

Tensor one_hot(Backend backend, const Tensor& self, int64_t num_classes) {
  check(self.dtype() == kLong, "self must have dtype int64, got ", self.dtype());
  if (num_classes == -1) {
    check(self.numel() > 0, "self has no elements, so num_classes must be given");
    if (!has_values(backend, self)) fail_without_values();
    num_classes = checked_add(via::item(backend, via::amax(backend, self)).toLong(), 1);
    check(num_classes > 0, "the classes cannot be negative, got ", num_classes - 1);
  }
  check(num_classes > 0, "num_classes must be positive or -1, got ", num_classes);
  DimVector shape(self.sizes());
  shape.push_back(num_classes);
  Tensor result = via::new_zeros(backend, self, shape);
  return via::scatter_(backend, result, -1, via::unsqueeze(backend, self, -1), 1);
}

}  // namespace at::inline mini::native
