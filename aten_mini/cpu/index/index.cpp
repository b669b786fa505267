// Every indexing operator first finds its places, so that a bad index is met before anything is
// updated. Then one of two loops reads or writes through them.

#include <algorithm>
#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/runs.h>
#include <aten_mini/cpu/tile/tile.h>
#include <aten_mini/native/_index_dims.h>
#include <aten_mini/native/_index_put_dims.h>
#include <aten_mini/native/gather.h>
#include <aten_mini/native/index_add.h>
#include <aten_mini/native/index_copy.h>
#include <aten_mini/native/index_select.h>
#include <aten_mini/native/scatter.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

template <class E>
[[noreturn]] AT_COLD void fail_out_of_range(int64_t index, int64_t dim, int64_t size) {
  fail<E>("index ", index, " is out of range for dimension ", dim, " with size ", size);
}

/// From an offset to a number of elements. An offset may be the caller's own index, which another
/// thread could write, so it is checked as it is used.
struct Spacing {
  AT_INLINE int64_t distance(int64_t offset) const {
    if (static_cast<uint64_t>(offset) >= static_cast<uint64_t>(limit)) {
      fail_out_of_range<Error>(offset, dim, limit);
    }
    return offset * scale;
  }

  int64_t scale = 1;
  int64_t limit = INT64_MAX;
  int64_t dim = 0;
};

/// Element i of a selection is `offsets[i]` on from `base[i]`. Both have its shape, and `base` does
/// not move along what is indexed.
struct Places {
  TensorBase base;
  TensorBase offsets;
  Spacing spacing = {};
};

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

/// What `index` is to the selection. PyTorch raises IndexError for slices, and else RuntimeError.
enum class Indices : uint8_t {
  /// It runs along `dim` alone.
  OfSlices,
  /// It has the selection's shape.
  OfElements,
  /// The same, where it is enough to meet a bad one on the way.
  OfElementsRead,
};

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
  const Selection selection(target, indices, dims);
  const TensorBase offsets = scratch_tensor(selection.index_shape, kLong);
  if (offsets.numel() > 0) std::memset(offsets.raw_data(), 0, offsets.nbytes());
  for (size_t i = 0; i < dims.size(); ++i) add_offsets(offsets, indices[i], target, dims[i]);
  const DimVector strides = selection.around(target.strides(), DimVector(offsets.sizes().size()));
  const DimVector offset_strides =
      selection.around(DimVector(target.sizes().size()), offsets.strides());
  return {make_view(target, selection.shape, strides, target.storage_offset()),
          make_view(offsets, selection.shape, offset_strides, 0)};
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

constexpr int64_t kLongRow = 32;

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

/// Calls `step(place, element)` for each place and the element of `other` at its index. A `reads`
/// run is in any order; in the other kind the last of equal indices wins. A step
/// may also take whole rows, as `step(places, elements, count)`.
template <class T, bool Copies, class F>
void visit_places(const Places& places, const TensorBase& other, bool reads, F step) {
  LoopNest nest;
  nest.build_row_major({&places.offsets, &places.base, &other});
  bring_dense_loop_inside(nest, sizeof(T), other.element_size());
  const auto visit_run = [=, &places](const Run& run) {
    const auto* offsets = reinterpret_cast<const int64_t*>(run.data[0]);
    auto* base = reinterpret_cast<T*>(run.data[1]);
    auto* elements = reinterpret_cast<T*>(run.data[2]);
    const Spacing spacing = places.spacing;  // which no store can alias
    const int64_t n = run.length;
    const int64_t offset_step = run.strides[0] / 8;
    const int64_t base_step = run.strides[1] / int64_t{sizeof(T)};
    const int64_t element_step = run.strides[2] / int64_t{sizeof(T)};
    if (offset_step == 1 && base_step == 0 && element_step == 1 && spacing.scale == 1) {
      const Spacing unit = {1, spacing.limit, spacing.dim};
#pragma GCC unroll 4
      for (int64_t i = 0; i < n; ++i) step(base[unit.distance(offsets[i])], elements[i]);
    } else if (offset_step == 1 && base_step == 0 && element_step == 1) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < n; ++i) step(base[spacing.distance(offsets[i])], elements[i]);
    } else if (offset_step != 0 || base_step != 1 || element_step != 1) {
      for (int64_t i = 0; i < n; ++i) {
        step(base[i * base_step + spacing.distance(offsets[i * offset_step])],
             elements[i * element_step]);
      }
    } else if constexpr (Copies) {
      base += spacing.distance(*offsets);
      std::memcpy(reads ? elements : base, reads ? base : elements, n * sizeof(T));
    } else {
      base += spacing.distance(*offsets);
      if constexpr (requires { step(base, elements, n); }) {
        if (n >= kLongRow) return step(base, elements, n);
      }
      for (int64_t i = 0; i < n; ++i) step(base[i], elements[i]);
    }
  };
  const auto data = {places.offsets.raw_data(), places.base.raw_data(), other.raw_data()};
  if (other.dtype() == places.base.dtype()) return for_each_run(nest, data, !reads, visit_run);
  for_each_widened_run(nest, data, other.dtype(), visit_run);
}

/// `self`, or a dense copy where more is read from it than it holds, and not along its memory.
TensorBase for_reading(const TensorBase& self, const TensorBase& out) {
  const bool pays = self.dim() > 1 && self.stride(-1) > 1 && out.numel() >= self.numel();
  return pays ? dense_as(self, self.dtype()) : self;
}

void read_places(const Places& places, const TensorBase& out) {
  visit_bits(out.element_size(), [&]<class T>() {
    visit_places<T, true>(places, out, true, [](T place, T& element) { element = place; });
  });
}

template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

template <class T>
struct AddScaled {
  void operator()(T& place, T element) const {
    place = convert<T>(convert<Wrapping<T>>(place) + factor * convert<Wrapping<T>>(element));
  }
  void operator()(T* places, const T* elements, int64_t count) const
    requires std::is_floating_point_v<T>
  {
    line_loops<T>().add_scaled(places, elements, count, factor);
  }

  Wrapping<T> factor;
};

enum class Update : uint8_t { Assign, Add, Multiply };

/// Makes `out` a copy of `self` with `source` worked in, at the places that `find` gives for it.
void update_places(FunctionRef<Places(const TensorBase&)> find, const TensorBase& self,
                   const TensorBase& out, const TensorBase& source, Update update,
                   const Scalar& alpha = 1) {
  if (update != Update::Assign && isReducedFloatingType(out.dtype())) {
    // Many elements may meet in one place, whose total is rounded once.
    const TensorBase wide = dense_as(self, kFloat);
    update_places(find, wide, wide, source, update, alpha);
    return cpu::copy(out, wide);
  }
  const Places places = find(out);
  if (!out.is_same(self)) cpu::copy(out, self);
  if (update == Update::Assign) {
    visit_bits(out.element_size(), [&]<class T>() {
      visit_places<T, true>(places, source, false, [](T& place, T element) { place = element; });
    });
    return;
  }
  constexpr auto kDtypes = static_cast<Dtypes>(static_cast<unsigned>(Dtypes::Integral) |
                                               1U << static_cast<unsigned>(kFloat) |
                                               1U << static_cast<unsigned>(kDouble));
  visit_dtype<kDtypes>(out.dtype(), [&]<class T>() {
    using Wide = Wrapping<T>;
    if (update == Update::Add) {
      visit_places<T, false>(places, source, false, AddScaled<T>{convert<Wide>(alpha.cast<T>())});
    } else {
      visit_places<T, false>(places, source, false, [](T& place, T element) {
        place = convert<T>(convert<Wide>(place) * convert<Wide>(element));
      });
    }
  });
}

void scatter(const TensorBase& self, int64_t dim, const TensorBase& index, const TensorBase& src,
             Update update, const TensorBase& out) {
  if (index.numel() == 0) return cpu::copy(out, self);
  // Only the corner of `src` that `index` covers is used.
  const DimVector shape = index.dim() > 0 ? DimVector(index.sizes()) : DimVector{1};
  DimVector strides(src.strides());
  strides.resize(shape.size());
  update_places(
      [&](const TensorBase& target) {
        return places_along(target, dim, index, Indices::OfElements);
      },
      self, out, make_view(src, shape, strides, src.storage_offset()), update);
}

TensorBase as_element(const Scalar& value, ScalarType dtype) {
  TensorBase element = scratch_tensor({}, dtype);
  value.store(element.raw_data(), dtype);
  return element;
}

Update update_for(std::string_view reduce) {
  return reduce == "add" ? Update::Add : Update::Multiply;
}

}  // namespace

void index_cpu::impl(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                     const TensorBase& out) const {
  read_places(places_of(for_reading(self, out), indices, dims), out);
}

void index_select_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                            const TensorBase& out) const {
  read_places(places_along(for_reading(self, out), dim, index, Indices::OfSlices), out);
}

void gather_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                      bool /*sparse_grad*/, const TensorBase& out) const {
  if (index.numel() > 0) read_places(places_along(self, dim, index, Indices::OfElementsRead), out);
}

void index_put_cpu::impl(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                         const TensorBase& values, bool accumulate, const TensorBase& out) const {
  update_places([&](const TensorBase& target) { return places_of(target, indices, dims); }, self,
                out, values, accumulate ? Update::Add : Update::Assign);
}

void index_add_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                         const TensorBase& source, const Scalar& alpha,
                         const TensorBase& out) const {
  update_places(
      [&](const TensorBase& target) { return places_along(target, dim, index, Indices::OfSlices); },
      self, out, source, Update::Add, alpha);
}

void index_copy_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                          const TensorBase& source, const TensorBase& out) const {
  update_places(
      [&](const TensorBase& target) { return places_along(target, dim, index, Indices::OfSlices); },
      self, out, source, Update::Assign);
}

void scatter_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                       const TensorBase& src, const TensorBase& out) const {
  scatter(self, dim, index, src, Update::Assign, out);
}

void scatter_value_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                             const Scalar& value, const TensorBase& out) const {
  scatter(self, dim, index, as_element(value, self.dtype()), Update::Assign, out);
}

void scatter_reduce_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                              const TensorBase& src, std::string_view reduce,
                              const TensorBase& out) const {
  scatter(self, dim, index, src, update_for(reduce), out);
}

void scatter_value_reduce_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                                    const Scalar& value, std::string_view reduce,
                                    const TensorBase& out) const {
  scatter(self, dim, index, as_element(value, self.dtype()), update_for(reduce), out);
}

}  // namespace at::inline mini::native
