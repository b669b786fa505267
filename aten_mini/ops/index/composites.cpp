#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/native/index_functions.h>

namespace at::inline mini::native {
namespace {

using Indices = ArrayRef<std::optional<Tensor>>;

bool is_mask(const Tensor& index) { return index.dtype() == kBool || index.dtype() == kByte; }

void check_mask(const Tensor& self, const Tensor& mask, int64_t dim) {
  check<IndexError>(
      dim + mask.dim() <= self.dim() && self.sizes().slice(dim, mask.dim()) == mask.sizes(),
      "a mask of shape ", mask.sizes(), " does not match shape ", self.sizes(), " from dimension ",
      dim, " on");
}

/// Integer indices and their dimensions. A mask becomes the positions of its true elements.
struct IntegerIndices {
  IntegerIndices(Backend backend, const Tensor& self, Indices indices) {
    int64_t dim = 0;
    for (const std::optional<Tensor>& index : indices) {
      check<IndexError>(dim < self.dim(), "there are too many indices for shape ", self.sizes());
      if (!index || !index->defined()) {
        ++dim;
      } else if (is_mask(*index)) {
        check_mask(self, *index, dim);
        const Tensor positions = via::nonzero(backend, *index);
        for (const Tensor& column : via::unbind(backend, positions, 1))
          add(backend, self, column, dim++);
      } else {
        add(backend, self, *index, dim++);
      }
    }
    check<IndexError>(!tensors.empty(), "at least one index must be given");
  }

  /// Indices on the CPU serve a tensor on any device.
  void add(Backend backend, const Tensor& self, const Tensor& index, int64_t dim) {
    tensors.push_back(index.is_cpu() && !self.is_cpu() ? via::to(backend, index, self.device())
                                                       : index);
    dims.push_back(dim);
  }

  detail::PooledVector<Tensor> tensors;
  DimVector dims;
};

}  // namespace

Tensor index(Backend backend, const Tensor& self, Indices indices) {
  const IntegerIndices integers(backend, self, indices);
  return via::_index_dims(backend, self, integers.tensors, integers.dims);
}

Tensor index_put(Backend backend, const Tensor& self, Indices indices, const Tensor& values,
                 bool accumulate) {
  Tensor result = via::clone(backend, self);
  return index_put_(backend, result, indices, values, accumulate);
}

Tensor& index_put_(Backend backend, Tensor& self, Indices indices, const Tensor& values,
                   bool accumulate) {
  // One value under one mask needs no positions, and so works on Meta too.
  if (indices.size() == 1 && indices[0] && indices[0]->dtype() == kBool && indices[0]->dim() > 0 &&
      indices[0]->device() == self.device() && values.dim() == 0 && !accumulate) {
    check_mask(self, *indices[0], 0);
    DimVector shape(indices[0]->sizes());
    shape.resize(self.sizes().size(), 1);
    return via::masked_fill_(backend, self, via::view(backend, *indices[0], shape),
                             via::clone(backend, values));
  }
  const IntegerIndices integers(backend, self, indices);
  return via::_index_put_dims_(backend, self, integers.tensors, integers.dims, values, accumulate);
}

Tensor embedding(Backend backend, const Tensor& weight, const Tensor& indices,
                 int64_t /*padding_idx*/, bool /*scale_grad_by_freq*/, bool /*sparse*/) {
  check(weight.dim() == 2, "weight must have 2 dimensions, got shape ", weight.sizes());
  DimVector shape(indices.sizes());
  shape.push_back(weight.size(1));
  const Tensor flat = via::reshape(backend, indices, {indices.numel()});
  return via::view(backend, via::index_select(backend, weight, 0, flat), shape);
}

std::vector<Tensor> where(Backend backend, const Tensor& condition) {
  const Tensor mask = condition.dim() == 0 ? via::unsqueeze(backend, condition, 0) : condition;
  return via::unbind(backend, via::nonzero(backend, mask), 1);
}

}  // namespace at::inline mini::native
