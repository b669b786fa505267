// Composites that index one dimension, or a tensor as if it had one.

#include <aten_mini/native/index_functions.h>
#include <aten_mini/ops/composite.h>

namespace at::inline mini::native {
namespace {

void check_is_long(const Tensor& index, const char* name) {
  check(index.dtype() == kLong, name, " must have dtype int64, got ", index.dtype());
}

}  // namespace

Tensor& index_fill_(Backend backend, Tensor& self, int64_t dim, const Tensor& index,
                    const Tensor& value) {
  check(value.dim() == 0, "value must have no dimensions, got shape ", value.sizes());
  check(self.is_complex() || !value.is_complex(), "a complex value cannot fill ", self.dtype());
  check<IndexError>(index.dtype() == kLong, "index must have dtype int64, got ", index.dtype());
  check(index.dim() <= 1, "index must have at most 1 dimension, got shape ", index.sizes());
  const int64_t d = wrap_dim(dim, self.dim());
  Tensor target = with_least_rank(backend, self, 1);
  via::_index_put_dims_(backend, target, {with_least_rank(backend, index, 1)}, {d},
                        via::to(backend, value, self.dtype()), false);
  return self;
}

Tensor& index_fill_(Backend backend, Tensor& self, int64_t dim, const Tensor& index,
                    const Scalar& value) {
  return index_fill_(backend, self, dim, index, via::new_full(backend, self, {}, value));
}

Tensor index_fill(Backend backend, const Tensor& self, int64_t dim, const Tensor& index,
                  const Tensor& value) {
  Tensor result = via::clone(backend, self);
  return index_fill_(backend, result, dim, index, value);
}

Tensor index_fill(Backend backend, const Tensor& self, int64_t dim, const Tensor& index,
                  const Scalar& value) {
  return index_fill(backend, self, dim, index, via::new_full(backend, self, {}, value));
}

Tensor take(Backend backend, const Tensor& self, const Tensor& index) {
  check_is_long(index, "index");
  return via::_index_dims(backend, flattened(backend, self), {index}, {0});
}

Tensor take_along_dim(Backend backend, const Tensor& self, const Tensor& indices,
                      std::optional<int64_t> dim) {
  check_is_long(indices, "indices");
  if (!dim) return via::gather(backend, flattened(backend, self), 0, flattened(backend, indices));
  check(self.dim() == indices.dim(), "self and indices must have the same rank, got shapes ",
        self.sizes(), " and ", indices.sizes());
  const int64_t size = self.size(*dim);
  const int64_t d = wrap_dim(*dim, self.dim());
  DimVector shape(self.sizes());
  shape[d] = indices.size(d);
  const DimVector taken = broadcast_shapes(shape, indices.sizes());
  shape = taken;
  shape[d] = size;
  // A negative index counts from the end, and one that is too large is left for `gather` to name.
  const Tensor wrapped = via::add(backend, indices, via::lt(backend, indices, 0), size);
  return via::gather(backend, via::expand(backend, self, shape), d,
                     via::expand(backend, wrapped, taken));
}

Tensor& put_(Backend backend, Tensor& self, const Tensor& index, const Tensor& source,
             bool accumulate) {
  check_is_long(index, "index");
  check(source.dtype() == self.dtype(), "source must have the dtype of self, ", self.dtype(),
        ", got ", source.dtype());
  check<IndexError>(source.numel() == index.numel(), "source must have an element for each of the ",
                    index.numel(), " indices, got shape ", source.sizes());
  check_not_expanded(self);
  const Tensor dense = via::contiguous(backend, self);
  Tensor line = flattened(backend, dense);
  via::_index_put_dims_(backend, line, {flattened(backend, index)}, {0}, flattened(backend, source),
                        accumulate);
  return dense.is_same(self) ? self : via::copy_(backend, self, dense);
}

Tensor put(Backend backend, const Tensor& self, const Tensor& index, const Tensor& source,
           bool accumulate) {
  Tensor result = via::clone(backend, self, MemoryFormat::Contiguous);
  return put_(backend, result, index, source, accumulate);
}

Tensor masked_select_meta(const Tensor& /*self*/, const Tensor& /*mask*/) { fail_without_values(); }

Tensor nonzero_meta(const Tensor& /*self*/) { fail_without_values(); }

std::tuple<Tensor, Tensor, Tensor, Tensor> embedding_bag(
    Backend backend, const Tensor& weight, const Tensor& indices, const Tensor& offsets,
    bool scale_grad_by_freq, int64_t mode, bool sparse,
    const std::optional<Tensor>& per_sample_weights, bool include_last_offset,
    std::optional<int64_t> padding_idx) {
  int64_t padding = -1;
  if (padding_idx) {
    const int64_t rows = weight.size(0);
    check(*padding_idx >= -rows && *padding_idx < rows, "padding_idx ", *padding_idx,
          " is out of range for ", rows, " rows");
    padding = *padding_idx + (*padding_idx < 0 ? rows : 0);
  }
  return via::_embedding_bag_forward_only(backend, weight, indices, offsets, scale_grad_by_freq,
                                          mode, sparse, per_sample_weights, include_last_offset,
                                          padding);
}

}  // namespace at::inline mini::native
