#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_index_dims.h>
#include <aten_mini/native/_index_put_dims.h>
#include <aten_mini/native/_repeated_positions.h>
#include <aten_mini/native/gather.h>
#include <aten_mini/native/index_add.h>
#include <aten_mini/native/index_copy.h>
#include <aten_mini/native/index_reduce.h>
#include <aten_mini/native/index_select.h>
#include <aten_mini/native/masked_scatter.h>
#include <aten_mini/native/nonzero_static.h>
#include <aten_mini/native/scatter.h>
#include <aten_mini/native/scatter_reduce.h>
#include <aten_mini/ops/index/index.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini::native {
namespace {

template <class E = Error>
void check_index_dtype(const TensorBase& index) {
  check<E>(index.dtype() == kLong || index.dtype() == kInt,
           "index must have dtype int64 or int32, got ", index.dtype());
}

void check_same_dtype(const TensorBase& self, const TensorBase& other, const char* name) {
  check(other.dtype() == self.dtype(), name, " must have the dtype of self, ", self.dtype(),
        ", got ", other.dtype());
}

/// A 0-dim tensor counts as one of shape [1].
DimVector at_least_1d(const TensorBase& tensor) {
  return tensor.dim() > 0 ? DimVector(tensor.sizes()) : DimVector{1};
}

/// `index` must fit inside `tensor`, but for the dimension `free`.
void check_inside(const TensorBase& index, const TensorBase& tensor, const char* name,
                  int64_t free) {
  const DimVector inner = at_least_1d(index);
  const DimVector outer = at_least_1d(tensor);
  bool fits = inner.size() == outer.size();
  for (size_t d = 0; fits && d < inner.size(); ++d)
    fits = static_cast<int64_t>(d) == free || inner[d] <= outer[d];
  check(fits, "index must have the rank of ", name, " and fit inside its shape ", tensor.sizes(),
        ", got shape ", index.sizes());
}

void check_elementwise_index(const TensorBase& self, int64_t dim, const TensorBase& index) {
  const int64_t d = wrap_dim(dim, self.dim());
  if (index.numel() == 0) return;
  check_index_dtype(index);
  check_inside(index, self, "self", d);
}

/// The output starts as a copy of `self`.
void declare_update(MetaBase& op, const TensorBase& self, IntArrayRef strides = {}) {
  op.set_output_raw_strided(0, self.sizes(), strides, self.options());
  op.declare(MetaBase::kUpdatesFirstInput);
}

void declare_scatter(MetaBase& op, const TensorBase& self, int64_t dim, const TensorBase& index,
                     const TensorBase& src) {
  check_elementwise_index(self, dim, index);
  check_same_dtype(self, src, "src");
  if (index.numel() > 0) check_inside(index, src, "src", -1);
  declare_update(op, self);
}

void declare_scatter(MetaBase& op, const TensorBase& self, int64_t dim, const TensorBase& index,
                     const Scalar& value) {
  check_elementwise_index(self, dim, index);
  if (index.numel() > 0) value.check_fits(self.dtype(), "value");
  declare_update(op, self);
}

void check_reduction(std::string_view reduce) {
  check(reduce == "add" || reduce == "multiply", "reduce must be 'add' or 'multiply', got '",
        reduce, "'");
}

void check_combination(std::string_view reduce, bool takes_sum) {
  check((takes_sum && reduce == "sum") || reduce == "prod" || reduce == "mean" ||
            reduce == "amax" || reduce == "amin",
        "reduce must be ", takes_sum ? "'sum', " : "", "'prod', 'mean', 'amax' or 'amin', got '",
        reduce, "'");
}

/// The shape of the slices of `self` that a vector of indices picks along `dim`.
DimVector shape_of_slices(const TensorBase& self, int64_t dim, const TensorBase& index) {
  const int64_t d = wrap_dim(dim, self.dim());
  check<IndexError>(index.dim() <= 1, "index must have at most 1 dimension, got shape ",
                    index.sizes());
  check_index_dtype(index);
  DimVector shape = at_least_1d(self);
  shape[d] = index.numel();
  return shape;
}

void declare_slice_update(MetaBase& op, const TensorBase& self, int64_t dim,
                          const TensorBase& index, const TensorBase& source) {
  const DimVector shape = shape_of_slices(self, dim, index);
  check_same_dtype(self, source, "source");
  check(IntArrayRef(at_least_1d(source)) == shape, "source must have shape ", shape, ", got ",
        source.sizes());
  declare_update(op, self);
}

}  // namespace

Selection::Selection(const TensorBase& self, TensorBaseList indices, IntArrayRef dims)
    : indexed(dim_mask(dims, self.dim(), "dims")) {
  check(!dims.empty() && dims.size() == indices.size() && self.dim() > 0,
        "there must be one of dims for each index, and at least one");
  bool are_neighbours = true;
  for (size_t i = 0; i < dims.size(); ++i) {
    check(dims[i] >= 0 && (i == 0 || dims[i] > dims[i - 1]), "dims must ascend from 0, got ", dims);
    are_neighbours &= dims[i] == dims[0] + static_cast<int64_t>(i);
    check_index_dtype<IndexError>(indices[i]);
    const IntArrayRef sizes = indices[i].sizes();
    for (size_t d = 1; d <= sizes.size() && d <= index_shape.size(); ++d) {
      const int64_t ours = sizes[sizes.size() - d];
      const int64_t theirs = index_shape[index_shape.size() - d];
      check<IndexError>(ours == theirs || ours == 1 || theirs == 1,
                        "the indices must broadcast together, got shapes ", index_shape, " and ",
                        sizes);
    }
    index_shape = broadcast_shapes(index_shape, sizes);
  }
  for (const int64_t dim : dims) {
    check<IndexError>(self.size(dim) > 0 || checked_numel(index_shape) == 0, "dimension ", dim,
                      " of shape ", self.sizes(), " has no elements to index");
  }
  position = are_neighbours ? static_cast<size_t>(dims[0]) : 0;
  shape = around(self.sizes(), index_shape);
}

DimVector Selection::around(IntArrayRef of_self, IntArrayRef inserted) const {
  DimVector values;
  for (size_t d = 0; d < of_self.size(); ++d) {
    if (d == position) values.append(inserted);
    if (((indexed >> d) & 1U) == 0) values.push_back(of_self[d]);
  }
  return values;
}

DimVector shape_to_select_from(const TensorBase& self, const TensorBase& mask) {
  check(mask.dtype() == kBool, "mask must have dtype bool, got ", mask.dtype());
  check(self.device() == mask.device(), "self and mask must be on one device, got ", self.device(),
        " and ", mask.device());
  return broadcast_shapes(self.sizes(), mask.sizes());
}

void _index_dims_meta::meta(const TensorBase& self, TensorBaseList indices, IntArrayRef dims) {
  set_output_raw_strided(0, Selection(self, indices, dims).shape, {}, self.options());
  declare(kTakesCpuScalars);
}

void _index_put_dims_meta::meta(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                                const TensorBase& values, bool /*accumulate*/) {
  const Selection selection(self, indices, dims);
  check_same_dtype(self, values, "values");
  check(is_expandable_to(values.sizes(), selection.shape),
        "values must broadcast to the selected shape ", selection.shape, ", got shape ",
        values.sizes());
  declare_update(*this, self, strides_like(self));
  declare(kTakesCpuScalars);
}

void index_select_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index) {
  DimVector shape = shape_of_slices(self, dim, index);
  check(self.dim() > 0 || index.numel() == 1, "a 0-dim tensor takes one index, got ",
        index.numel());
  shape.resize(self.sizes().size());
  set_output_raw_strided(0, shape, {}, self.options());
}

void index_add_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                          const TensorBase& source, const Scalar& alpha) {
  declare_slice_update(*this, self, dim, index, source);
  alpha.check_fits(self.dtype(), "alpha");
}

void index_copy_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                           const TensorBase& source) {
  check(index.dtype() == kLong, "index must have dtype int64, got ", index.dtype());
  declare_slice_update(*this, self, dim, index, source);
}

void gather_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                       bool /*sparse_grad*/) {
  check_elementwise_index(self, dim, index);
  set_output_contiguous(0, index.sizes(), self.options());
}

void scatter_src_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                            const TensorBase& src) {
  declare_scatter(*this, self, dim, index, src);
}

void scatter_value_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                              const Scalar& value) {
  declare_scatter(*this, self, dim, index, value);
}

void scatter_reduce_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                               const TensorBase& src, std::string_view reduce) {
  check_reduction(reduce);
  declare_scatter(*this, self, dim, index, src);
}

void scatter_value_reduce_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                                     const Scalar& value, std::string_view reduce) {
  check_reduction(reduce);
  declare_scatter(*this, self, dim, index, value);
}

void scatter_reduce_two_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                                   const TensorBase& src, std::string_view reduce,
                                   bool /*include_self*/) {
  check_combination(reduce, true);
  declare_scatter(*this, self, dim, index, src);
  if (reduce == "mean") check_dtype(self.dtype(), Dtypes::Numeric);
}

void index_reduce_meta::meta(const TensorBase& self, int64_t dim, const TensorBase& index,
                             const TensorBase& source, std::string_view reduce,
                             bool /*include_self*/) {
  check_combination(reduce, false);
  declare_slice_update(*this, self, dim, index, source);
  if (reduce == "mean") check_dtype(self.dtype(), Dtypes::Numeric);
}

void masked_scatter_meta::meta(const TensorBase& self, const TensorBase& mask,
                               const TensorBase& source) {
  check(mask.dtype() == kBool, "mask must have dtype bool, got ", mask.dtype());
  check_same_dtype(self, source, "source");
  set_output_contiguous(0, broadcast_shapes(self.sizes(), mask.sizes()), self.options());
  declare(kUpdatesFirstInput);
}

void nonzero_static_meta::meta(const TensorBase& self, int64_t size, int64_t /*fill_value*/) {
  check(size >= 0, "size cannot be negative, got ", size);
  set_output_contiguous(0, {size, self.dim()}, self.options().dtype(kLong));
}

void _repeated_positions_meta::meta(const TensorBase& repeats, int64_t size) {
  check(repeats.dim() == 1, "repeats must have 1 dimension, got shape ", repeats.sizes());
  check<NotImplementedError>(repeats.dtype() == kLong || repeats.dtype() == kInt,
                             "repeats must have dtype int64 or int32, got ", repeats.dtype());
  check(size >= 0, "output_size cannot be negative, got ", size);
  set_output_contiguous(0, size, repeats.options());
}

}  // namespace at::inline mini::native
