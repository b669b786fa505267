#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/index/places.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/tile.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini::detail {
namespace {

/// Adds `index` times the stride of `dim` to the contiguous `offsets`, to which it broadcasts.
void add_offsets(const TensorBase& offsets, const TensorBase& index, const TensorBase& target,
                 int64_t dim) {
  const int64_t size = target.size(dim);
  const int64_t stride = target.stride(dim);
  const TensorBase wide = index.dtype() == kLong ? index : dense_as(index, kLong);
  LoopNest nest;
  nest.build_pointwise({&offsets, &wide});
  for_each_run(nest, {offsets.raw_data(), wide.raw_data()}, false, [=](const Run& run) {
    auto* offset = reinterpret_cast<int64_t*>(run.data[0]);
    const int64_t offset_step = run.strides[0] / 8;
    const int64_t step = run.strides[1];
    const char* source = run.data[1];
    for (int64_t i = 0, n = run.length; i < n; ++i, source += step) {
      const int64_t given = *reinterpret_cast<const int64_t*>(source);
      const int64_t position = given < 0 ? given + size : given;
      if (position < 0 || position >= size) fail_out_of_range<IndexError>(given, dim, size);
      offset[i * offset_step] += position * stride;
    }
  });
}

template <class E>
void check_range(const TensorBase& index, int64_t dim, int64_t size) {
  LoopNest nest;
  nest.build_pointwise({&index});
  for_each_run(nest, {index.raw_data()}, false, [=](const Run& run) {
    const auto* given = reinterpret_cast<const uint64_t*>(run.data[0]);
    const int64_t step = run.strides[0] / 8;
    uint64_t signs = 0;
    if (step == 1) {
      for (int64_t i = 0; i < run.length; ++i) signs |= given[i] | (size - 1 - given[i]);
      if (static_cast<int64_t>(signs) >= 0) return;
    }
    for (int64_t i = 0; i < run.length; ++i) {
      const auto position = static_cast<int64_t>(given[i * step]);
      if (position < 0 || position >= size) fail_out_of_range<E>(position, dim, size);
    }
  });
}

/// Hands `kernel` the runs of a nest in order, with the last operand converted to float32.
void for_each_widened_run(const LoopNest& nest, std::initializer_list<char*> data, ScalarType dtype,
                          FunctionRef<void(const Run&)> kernel) {
  constexpr int64_t kPiece = 1024;
  const Conversion widen(dtype, kFloat, kFloat);
  for_each_run(nest, data, true, [&](const Run& run) {
    alignas(64) float values[kPiece];
    const int64_t strides[] = {run.strides[0], run.strides[1], sizeof(float)};
    for (int64_t i = 0; i < run.length; i += kPiece) {
      const int64_t length = std::min(kPiece, run.length - i);
      const Tile staged = Tile::packed(values, length, sizeof(float));
      widen(staged, {run.data[2] + i * run.strides[2], run.strides[2], 0}, {length, 1});
      kernel({{run.data[0] + i * strides[0], run.data[1] + i * strides[1], staged.data},
              strides,
              length});
    }
  });
}

/// Makes a loop the innermost if only it runs along the memory of both the places and the elements.
/// No place comes twice along it, so those that come twice keep their order.
void bring_dense_loop_inside(LoopNest& nest, int64_t place_size, int64_t element_size) {
  LoopNest::Loop* const end = nest.loops + nest.depth;
  LoopNest::Loop* const dense = std::find_if(nest.loops, end, [=](const LoopNest::Loop& loop) {
    return loop.size >= kLongRow && loop.strides[0] == 0 && loop.strides[1] == place_size &&
           loop.strides[2] == element_size;
  });
  if (dense != end) std::rotate(nest.loops, dense, dense + 1);
}

}  // namespace

Places places_along(const TensorBase& target, int64_t dim, const TensorBase& index, Indices kind) {
  const int64_t d = wrap_dim(dim, target.dim());
  const int64_t size = target.dim() > 0 ? target.size(d) : 1;
  const TensorBase offsets = index.dtype() == kLong ? index : dense_as(index, kLong);
  if (kind == Indices::OfSlices) check_range<IndexError>(offsets, d, size);
  if (kind == Indices::OfElements) check_range<Error>(offsets, d, size);
  const bool is_vector = kind == Indices::OfSlices;
  DimVector strides = target.dim() > 0 ? DimVector(target.strides()) : DimVector{0};
  DimVector shape(is_vector ? target.sizes() : index.sizes());
  DimVector offset_strides(is_vector ? IntArrayRef() : offsets.strides());
  shape.resize(strides.size(), 1);
  offset_strides.resize(strides.size());
  const int64_t scale = std::exchange(strides[d], 0);
  if (is_vector) {
    shape[d] = index.numel();
    offset_strides[d] = offsets.dim() > 0 ? offsets.stride(-1) : 0;
  }
  return {make_view(target, shape, strides, target.storage_offset()),
          make_view(offsets, shape, offset_strides, offsets.storage_offset()),
          {scale, size, d}};
}

Places places_of(const TensorBase& target, TensorBaseList indices, IntArrayRef dims) {
  const native::Selection selection(target, indices, dims);
  const TensorBase offsets = scratch_tensor(selection.index_shape, kLong);
  if (offsets.numel() > 0) std::memset(offsets.raw_data(), 0, offsets.nbytes());
  for (size_t i = 0; i < dims.size(); ++i) add_offsets(offsets, indices[i], target, dims[i]);
  const DimVector strides = selection.around(target.strides(), DimVector(offsets.sizes().size()));
  const DimVector offset_strides =
      selection.around(DimVector(target.sizes().size()), offsets.strides());
  return {make_view(target, selection.shape, strides, target.storage_offset()),
          make_view(offsets, selection.shape, offset_strides, 0)};
}

void for_each_run_of(const Places& places, const TensorBase& other, bool in_order,
                     FunctionRef<void(const Run&)> kernel) {
  LoopNest nest;
  nest.build_row_major({&places.offsets, &places.base, &other});
  bring_dense_loop_inside(nest, places.base.element_size(), other.element_size());
  const auto data = {places.offsets.raw_data(), places.base.raw_data(), other.raw_data()};
  if (other.dtype() == places.base.dtype()) return for_each_run(nest, data, in_order, kernel);
  for_each_widened_run(nest, data, other.dtype(), kernel);
}

}  // namespace at::inline mini::detail
