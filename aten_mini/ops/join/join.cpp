#include <aten_mini/core/geometry.h>
#include <aten_mini/native/cat.h>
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
  op.declare(MetaBase::kElementwise);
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

}  // namespace at::inline mini::native
