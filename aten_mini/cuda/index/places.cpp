#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini::detail::gpu {
namespace {

TensorBase restrided(const TensorBase& tensor, IntArrayRef shape, IntArrayRef strides) {
  return make_view(tensor, shape, strides, tensor.storage_offset());
}

/// `target` has a dimension, and `index` the selection's shape.
Places places_along(const TensorBase& target, int64_t dim, const TensorBase& index) {
  DimVector strides(target.strides());
  const int64_t stride = std::exchange(strides[dim], 0);
  return {restrided(target, index.sizes(), strides), {{index, target.size(dim), stride, false}}};
}

TensorBase with_a_dim(const TensorBase& tensor) {
  return tensor.dim() > 0 ? tensor : stretch_of(tensor, 0, 1);
}

/// For slices without elements, through which no kernel would meet a bad index.
void check_range(const TensorBase& index, int64_t size, bool wraps) {
  distances_of({index, {{index, size, 0, wraps}}}, kInt);
}

}  // namespace

TensorBase on_device_of(const TensorBase& target, const TensorBase& tensor) {
  return tensor.is_cpu() ? copy_on(target.device(), tensor, tensor.dtype()) : tensor;
}

Places places_of_slices(const TensorBase& target, int64_t dim, const TensorBase& index) {
  const int64_t d = wrap_dim(dim, target.dim());
  const TensorBase lines = with_a_dim(target);
  const TensorBase picks = with_a_dim(index);
  DimVector shape(lines.sizes());
  DimVector strides(shape.size());
  shape[d] = picks.numel();
  strides[d] = picks.stride(0);
  if (checked_numel(shape) == 0) check_range(picks, lines.size(d), false);
  return places_along(lines, d, restrided(picks, shape, strides));
}

Places places_of_elements(const TensorBase& target, int64_t dim, const TensorBase& index) {
  return places_along(with_a_dim(target), wrap_dim(dim, target.dim()), with_a_dim(index));
}

Places places_of(const TensorBase& target, TensorBaseList indices, IntArrayRef dims) {
  const native::Selection selection(target, indices, dims);
  const DimVector strides =
      selection.around(target.strides(), DimVector(selection.index_shape.size()));
  Places places = {restrided(target, selection.shape, strides), {}};
  for (size_t i = 0; i < dims.size(); ++i) {
    const TensorBase index =
        broadcast_view(on_device_of(target, indices[i]), selection.index_shape);
    if (places.base.numel() == 0) check_range(index, target.size(dims[i]), true);
    const DimVector moves = selection.around(DimVector(target.sizes().size()), index.strides());
    places.axes.push_back({restrided(index, selection.shape, moves), target.size(dims[i]),
                           target.stride(dims[i]), true});
  }
  return places;
}

}  // namespace at::inline mini::detail::gpu
