// Every indexing operator first turns its indices into checked offsets, so that a bad one is found
// before anything is written. Then one of two loops reads or writes through them.

#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/runs.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/_index_dims.h>
#include <aten_mini/native/_index_put_dims.h>
#include <aten_mini/native/gather.h>
#include <aten_mini/native/index_add.h>
#include <aten_mini/native/index_copy.h>
#include <aten_mini/native/index_select.h>
#include <aten_mini/native/scatter.h>
#include <aten_mini/ops/index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Element i of a selection is `offsets[i]` elements on from `base[i]`. Both have its shape, and
/// `base` does not move along what is indexed.
struct Places {
  TensorBase base;
  TensorBase offsets;
};

/// Adds `index` times the stride of `dim` to the contiguous `offsets`, to which it broadcasts.
template <class E>
void add_offsets(const TensorBase& offsets, const TensorBase& index, const TensorBase& target,
                 int64_t dim, bool counts_from_end) {
  const int64_t size = target.dim() > 0 ? target.size(dim) : 1;
  const int64_t stride = target.dim() > 0 ? target.stride(dim) : 0;
  const TensorBase wide = index.dtype() == kLong ? index : dense_as(index, kLong);
  LoopNest nest;
  nest.build_pointwise({&offsets, &wide});
  for_each_run(nest, {offsets.raw_data(), wide.raw_data()}, false, [=](const Run& run) {
    auto* offset = reinterpret_cast<int64_t*>(run.data[0]);
    const int64_t step = run.strides[1];
    const char* source = run.data[1];
    for (int64_t i = 0, n = run.length; i < n; ++i, source += step) {
      const int64_t given = *reinterpret_cast<const int64_t*>(source);
      const int64_t position = given < 0 && counts_from_end ? given + size : given;
      check<E>(position >= 0 && position < size, "index ", given, " is out of range for dimension ",
               dim, " with size ", size);
      offset[i] += position * stride;
    }
  });
}

TensorBase zero_offsets(IntArrayRef shape) {
  TensorBase offsets = scratch_tensor(shape, kLong);
  if (offsets.numel() > 0) std::memset(offsets.raw_data(), 0, offsets.nbytes());
  return offsets;
}

/// `index` has the shape of the selection or, if `is_vector`, runs along `dim` alone.
Places places_along(const TensorBase& target, int64_t dim, const TensorBase& index,
                    bool is_vector) {
  const int64_t d = wrap_dim(dim, target.dim());
  const TensorBase offsets = zero_offsets(index.sizes());
  // PyTorch raises the one for slices, and the other for single elements.
  (is_vector ? add_offsets<IndexError> : add_offsets<Error>)(offsets, index, target, d, false);
  DimVector strides = target.dim() > 0 ? DimVector(target.strides()) : DimVector{0};
  DimVector shape(is_vector ? target.sizes() : index.sizes());
  DimVector offset_strides(is_vector ? IntArrayRef() : offsets.strides());
  shape.resize(strides.size(), 1);
  offset_strides.resize(strides.size());
  strides[d] = 0;
  if (is_vector) {
    shape[d] = index.numel();
    offset_strides[d] = 1;
  }
  return {make_view(target, shape, strides, target.storage_offset()),
          make_view(offsets, shape, offset_strides, 0)};
}

Places places_of(const TensorBase& target, TensorBaseList indices, IntArrayRef dims) {
  const Selection selection(target, indices, dims);
  const TensorBase offsets = zero_offsets(selection.index_shape);
  for (size_t i = 0; i < dims.size(); ++i)
    add_offsets<IndexError>(offsets, indices[i], target, dims[i], true);
  const DimVector strides = selection.around(target.strides(), DimVector(offsets.sizes().size()));
  const DimVector offset_strides =
      selection.around(DimVector(target.sizes().size()), offsets.strides());
  return {make_view(target, selection.shape, strides, target.storage_offset()),
          make_view(offsets, selection.shape, offset_strides, 0)};
}

/// Calls `step(place, element)` for each place and the element of `other` at its index. A `reads`
/// run is in any order; the other kind is row-major, so that the last of equal indices wins.
template <class T, bool Copies, class F>
void visit_places(const Places& places, const TensorBase& other, bool reads, F step) {
  LoopNest nest;
  nest.build_row_major({&places.offsets, &places.base, &other});
  for_each_run(nest, {places.offsets.raw_data(), places.base.raw_data(), other.raw_data()}, !reads,
               [=](const Run& run) {
                 const auto* offsets = reinterpret_cast<const int64_t*>(run.data[0]);
                 auto* base = reinterpret_cast<T*>(run.data[1]);
                 auto* elements = reinterpret_cast<T*>(run.data[2]);
                 const int64_t n = run.length;
                 const int64_t offset_step = run.strides[0] / 8;
                 const int64_t base_step = run.strides[1] / int64_t{sizeof(T)};
                 const int64_t element_step = run.strides[2] / int64_t{sizeof(T)};
                 if (offset_step != 0 || base_step != 1 || element_step != 1) {
                   for (int64_t i = 0; i < n; ++i)
                     step(base[i * base_step + offsets[i * offset_step]],
                          elements[i * element_step]);
                 } else if constexpr (Copies) {
                   std::memcpy(reads ? elements : base + *offsets,
                               reads ? base + *offsets : elements, n * sizeof(T));
                 } else {
                   base += *offsets;
                   for (int64_t i = 0; i < n; ++i) step(base[i], elements[i]);
                 }
               });
}

void read_places(const Places& places, const TensorBase& out) {
  visit_bits(out.element_size(), [&]<class T>() {
    visit_places<T, true>(places, out, true, [](T place, T& element) { element = place; });
  });
}

enum class Update : uint8_t { Assign, Add, Multiply };

/// Makes `out` a copy of `self` with `source` worked in, at the places that `find` gives for it.
void update_places(FunctionRef<Places(const TensorBase&)> find, const TensorBase& self,
                   const TensorBase& out, const TensorBase& source, Update update,
                   const Scalar& alpha = 1) {
  if (update != Update::Assign && isReducedFloatingType(out.dtype())) {
    // Many elements may meet in one place, whose total is rounded once.
    const TensorBase wide = dense_as(self, kFloat);
    update_places(find, wide, wide, dense_as(source, kFloat), update, alpha);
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
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;  // integers wrap
    const auto factor = convert<Wide>(alpha.cast<T>());
    visit_places<T, false>(places, source, false, [factor, update](T& place, T element) {
      const auto a = convert<Wide>(place);
      const auto b = convert<Wide>(element);
      place = convert<T>(update == Update::Add ? a + factor * b : a * b);
    });
  });
}

void scatter(const TensorBase& self, int64_t dim, const TensorBase& index, const TensorBase& src,
             Update update, const TensorBase& out) {
  if (index.numel() == 0) return cpu::copy(out, self);
  // Only the corner of `src` that `index` covers is used.
  const DimVector shape = index.dim() > 0 ? DimVector(index.sizes()) : DimVector{1};
  DimVector strides(src.strides());
  strides.resize(shape.size());
  update_places([&](const TensorBase& target) { return places_along(target, dim, index, false); },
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
  read_places(places_of(self, indices, dims), out);
}

void index_select_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                            const TensorBase& out) const {
  read_places(places_along(self, dim, index, true), out);
}

void gather_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                      bool /*sparse_grad*/, const TensorBase& out) const {
  if (index.numel() > 0) read_places(places_along(self, dim, index, false), out);
}

void index_put_cpu::impl(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                         const TensorBase& values, bool accumulate, const TensorBase& out) const {
  update_places([&](const TensorBase& target) { return places_of(target, indices, dims); }, self,
                out, values, accumulate ? Update::Add : Update::Assign);
}

void index_add_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                         const TensorBase& source, const Scalar& alpha,
                         const TensorBase& out) const {
  update_places([&](const TensorBase& target) { return places_along(target, dim, index, true); },
                self, out, source, Update::Add, alpha);
}

void index_copy_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                          const TensorBase& source, const TensorBase& out) const {
  update_places([&](const TensorBase& target) { return places_along(target, dim, index, true); },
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
