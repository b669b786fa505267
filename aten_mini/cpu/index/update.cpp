// The operators that write through indices.

#include <limits>

#include <aten_mini/cpu/index/places.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/_index_put_dims.h>
#include <aten_mini/native/index_add.h>
#include <aten_mini/native/index_copy.h>
#include <aten_mini/native/index_reduce.h>
#include <aten_mini/native/scatter.h>
#include <aten_mini/native/scatter_reduce.h>
#include <aten_mini/ops/complex/parts.h>
#include <aten_mini/ops/index/update.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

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

using FindPlaces = FunctionRef<Places(const TensorBase&)>;

TensorBase as_element(const Scalar& value, ScalarType dtype) {
  TensorBase element = scratch_tensor({}, dtype);
  value.store(element.raw_data(), dtype);
  return element;
}

template <class T>
void combine(const Places& places, const TensorBase& source, Update update, const Scalar& alpha) {
  using Wide = Wrapping<T>;
  if (update == Update::Add) {
    return visit_places<T, false>(places, source, false,
                                  AddScaled<T>{convert<Wide>(alpha.cast<T>())});
  }
  if (update == Update::Multiply) {
    return visit_places<T, false>(places, source, false, [](T& place, T element) {
      place = convert<T>(convert<Wide>(place) * convert<Wide>(element));
    });
  }
  if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, int64_t>) {
    if (update == Update::Largest) {
      visit_places<T, false>(places, source, false, [](T& place, T element) {
        const T larger = element > place ? element : place;
        place = element != element ? element : larger;
      });
    } else {
      visit_places<T, false>(places, source, false, [](T& place, T element) {
        const T smaller = element < place ? element : place;
        place = element != element ? element : smaller;
      });
    }
  }
}

/// Makes `out` a copy of `self` with `source` worked in, at the places that `find` gives for it.
/// Of the integers, only int64 has the largest and the smallest.
void update_places(FindPlaces find, const TensorBase& self, const TensorBase& out,
                   const TensorBase& source, Update update, const Scalar& alpha = 1) {
  if (update != Update::Assign && isReducedFloatingType(out.dtype())) {
    // Many elements may meet in one place, whose total is rounded once.
    const TensorBase wide = dense_as(self, kFloat);
    update_places(find, wide, wide, source, update, alpha);
    return cpu::copy(out, wide);
  }
  if (update == Update::Add && out.is_complex()) {
    if (!out.is_same(self)) cpu::copy(out, self);
    for (const Part part : {Part::Real, Part::Imaginary}) {
      const TensorBase totals = part_of(out, part);
      update_places(find, totals, totals, part_of(source, part), update, alpha);
    }
    return;
  }
  const Places places = find(out);
  if (!out.is_same(self)) cpu::copy(out, self);
  if (update == Update::Assign) {
    visit_any_bits(out.element_size(), [&]<class T>() {
      visit_places<T, true>(places, source, false, [](T& place, T element) { place = element; });
    });
    return;
  }
  constexpr auto kDtypes = static_cast<Dtypes>(static_cast<unsigned>(Dtypes::Integral) |
                                               1U << static_cast<unsigned>(kFloat) |
                                               1U << static_cast<unsigned>(kDouble));
  visit_dtype<kDtypes>(out.dtype(), [&]<class T>() { combine<T>(places, source, update, alpha); });
}

template <class T>
Scalar identity_of(Update update) {
  using Limits = std::numeric_limits<T>;
  if (update == Update::Largest) return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  if (update == Update::Smallest) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  return update == Update::Multiply ? 1 : 0;
}

/// A total that nothing went into stays.
template <class T>
void divide_by_counts(const TensorBase& totals, const TensorBase& counts) {
  T* total = elements_of<T>(totals);
  const T* count = elements_of<T>(counts);
  for (int64_t i = 0, n = totals.numel(); i < n; ++i)
    total[i] = mean_of<T>(total[i], count[i] > 1 ? count[i] : 1);
}

/// The same for any way to combine, in float32, float64 or int64.
void reduce_places(FindPlaces find, const TensorBase& self, const TensorBase& out,
                   const TensorBase& source, Update update, bool include_self) {
  const ScalarType dtype = out.is_floating_point() ? compute_dtype(out.dtype()) : kLong;
  const bool is_direct = out.dtype() == dtype && (update != Update::Mean || out.is_contiguous());
  const TensorBase totals = is_direct ? out : scratch_tensor(out.sizes(), dtype);
  const TensorBase elements = dtype == kLong && !is_direct ? dense_as(source, kLong) : source;
  if (!totals.is_same(self)) cpu::copy(totals, self);
  if (!include_self) {
    const Scalar start =
        dtype == kLong ? identity_of<int64_t>(update) : identity_of<double>(update);
    update_places(find, totals, totals, as_element(start, dtype), Update::Assign);
  }
  update_places(find, totals, totals, elements, update == Update::Mean ? Update::Add : update);
  if (update == Update::Mean) {
    if (dtype == kLong && !is_direct) {  // a total wraps in its own dtype
      cpu::copy(out, totals);
      cpu::copy(totals, out);
    }
    const TensorBase counts = scratch_tensor(out.sizes(), dtype);
    update_places(find, as_element(include_self, dtype), counts, as_element(1, dtype), Update::Add);
    (dtype == kLong    ? divide_by_counts<int64_t>
     : dtype == kFloat ? divide_by_counts<float>
                       : divide_by_counts<double>)(totals, counts);
  }
  if (!is_direct) cpu::copy(out, totals);
}

auto along(int64_t dim, const TensorBase& index, Indices kind) {
  return [=, &index](const TensorBase& target) { return places_along(target, dim, index, kind); };
}

void scatter(const TensorBase& self, int64_t dim, const TensorBase& index, const TensorBase& src,
             Update update, const TensorBase& out) {
  if (index.numel() == 0) return cpu::copy(out, self);
  update_places(along(dim, index, Indices::OfElements), self, out, corner_of(src, index), update);
}

}  // namespace

void index_put_cpu::impl(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                         const TensorBase& values, bool accumulate, const TensorBase& out) const {
  update_places([&](const TensorBase& target) { return places_of(target, indices, dims); }, self,
                out, values, accumulate ? Update::Add : Update::Assign);
}

void index_add_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                         const TensorBase& source, const Scalar& alpha,
                         const TensorBase& out) const {
  update_places(along(dim, index, Indices::OfSlices), self, out, source, Update::Add, alpha);
}

void index_copy_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                          const TensorBase& source, const TensorBase& out) const {
  update_places(along(dim, index, Indices::OfSlices), self, out, source, Update::Assign);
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

void scatter_reduce_two_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                                  const TensorBase& src, std::string_view reduce, bool include_self,
                                  const TensorBase& out) const {
  if (index.numel() == 0) return cpu::copy(out, self);
  reduce_places(along(dim, index, Indices::OfElements), self, out, corner_of(src, index),
                update_for(reduce), include_self);
}

void index_reduce_cpu::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                            const TensorBase& source, std::string_view reduce, bool include_self,
                            const TensorBase& out) const {
  reduce_places(along(dim, index, Indices::OfSlices), self, out, source, update_for(reduce),
                include_self);
}

}  // namespace at::inline mini::native
