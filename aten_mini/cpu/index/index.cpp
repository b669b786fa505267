// The operators that read through indices.

#include <aten_mini/cpu/index/places.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/_index_dims.h>
#include <aten_mini/native/gather.h>
#include <aten_mini/native/index_select.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// `self`, or a dense copy where more is read from it than it holds, and not along its memory.
TensorBase for_reading(const TensorBase& self, const TensorBase& out) {
  const bool pays = self.dim() > 1 && self.stride(-1) > 1 && out.numel() >= self.numel();
  return pays ? dense_as(self, self.dtype()) : self;
}

void read_places(const Places& places, const TensorBase& out) {
  visit_any_bits(out.element_size(), [&]<class T>() {
    visit_places<T, true>(places, out, true, [](T place, T& element) { element = place; });
  });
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

}  // namespace at::inline mini::native
