#include <aten_mini/core/geometry.h>
#include <aten_mini/native/cat.h>
#include <aten_mini/native/combinations.h>
#include <aten_mini/native/tril.h>
#include <aten_mini/native/triu.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// As in PyTorch, a tensor of shape [0] may join tensors of any shape.
bool is_placeholder(const TensorBase& tensor) { return tensor.dim() == 1 && tensor.numel() == 0; }

void declare_triangle(MetaBase& op, const TensorBase& self) {
  check(self.dim() >= 2, "self must have at least 2 dimensions, got shape ", self.sizes());
  op.set_output_raw_strided(0, self.sizes(), {}, self.options());
  op.declare(MetaBase::kElementwise | MetaBase::kTakesComplexOnCuda);
}

}  // namespace

void cat_meta::meta(TensorBaseList tensors, int64_t dim) {
  check<ValueError>(!tensors.empty(), "tensors cannot be empty");
  ScalarType dtype = tensors[0].dtype();
  MemoryFormat format = tensors[0].suggest_memory_format();
  const TensorBase* model = nullptr;
  DimVector shape = {0};
  for (const TensorBase& tensor : tensors) {
    check(tensor.dim() > 0, "tensor ", &tensor - tensors.begin(),
          " has no dimension to join along");
    dtype = promote_types(dtype, tensor.dtype());
    if (tensor.suggest_memory_format() != format) format = MemoryFormat::Contiguous;
    if (is_placeholder(tensor)) continue;
    if (model == nullptr) {
      model = &tensor;
      dim = wrap_dim(dim, tensor.dim());
      shape = tensor.sizes();
      continue;
    }
    bool fits = tensor.dim() == model->dim();
    for (int64_t d = 0; fits && d < tensor.dim(); ++d)
      fits = d == dim || tensor.size(d) == shape[d];
    check(fits, "the shapes must agree outside dimension ", dim, ", got ", model->sizes(), " and ",
          tensor.sizes());
    shape[dim] = checked_add(shape[dim], tensor.size(dim));
  }
  const ScalarType requested = requested_options(dtype).dtype();
  check<TypeError>(can_cast(dtype, requested), "the result has dtype ", dtype,
                   ", which cannot be cast to ", requested, ", the dtype of out");
  set_output_raw_strided(0, shape, strides_for(shape, format),
                         tensors[0].options().dtype(requested));
}

void tril_meta::meta(const TensorBase& self, int64_t /*diagonal*/) {
  declare_triangle(*this, self);
}

void triu_meta::meta(const TensorBase& self, int64_t /*diagonal*/) {
  declare_triangle(*this, self);
}

void combinations_meta::meta(const TensorBase& self, int64_t r, bool with_replacement) {
  check(self.dim() == 1, "self must have 1 dimension, got shape ", self.sizes());
  check(r >= 0, "r cannot be negative, got ", r);
  if (r == 0) return set_output_contiguous(0, {0}, self.options());
  const int64_t choices = with_replacement ? checked_add(self.numel(), r - 1) : self.numel();
  __int128 count = choices >= r ? 1 : 0;
  for (int64_t i = 0; i < r && i < choices - r; ++i) {
    count = count * (choices - i) / (i + 1);
    check(count <= INT64_MAX, "the number of combinations would overflow 63 bits");
  }
  set_output_contiguous(0, {static_cast<int64_t>(count), r}, self.options());
}

}  // namespace at::inline mini::native
