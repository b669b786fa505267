// The operators that read or write through indices.

#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/_index_dims.h>
#include <aten_mini/native/_index_put_dims.h>
#include <aten_mini/native/index_add.h>
#include <aten_mini/native/index_copy.h>
#include <aten_mini/native/index_reduce.h>
#include <aten_mini/native/index_select.h>
#include <aten_mini/native/scatter.h>
#include <aten_mini/native/scatter_reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;

/// Makes `out`, in which the places lie, a copy of `self` with `source` worked in.
void update(const Places& places, const TensorBase& self, const TensorBase& source,
            const Combination& how, const TensorBase& out) {
  const TensorBase elements = on_device_of(out, source);
  overwrite(out, self);
  how.update == Update::Assign ? write_places(places, elements)
                               : combine_places(places, elements, how);
}

void scatter(const TensorBase& self, int64_t dim, const TensorBase& index, const TensorBase& src,
             const Combination& how, const TensorBase& out) {
  if (index.numel() == 0) return overwrite(out, self);
  update(places_of_elements(out, dim, index), self, src.dim() > 0 ? corner_of(src, index) : src,
         how, out);
}

}  // namespace

void index_cuda::impl(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                      const TensorBase& out) const {
  read_places(places_of(self, indices, dims), out);
}

void index_select_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                             const TensorBase& out) const {
  read_places(places_of_slices(self, dim, index), out);
}

void index_put_cuda::impl(const TensorBase& self, TensorBaseList indices, IntArrayRef dims,
                          const TensorBase& values, bool accumulate, const TensorBase& out) const {
  update(places_of(out, indices, dims), self, values, {accumulate ? Update::Add : Update::Assign},
         out);
}

void index_add_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                          const TensorBase& source, const Scalar& alpha,
                          const TensorBase& out) const {
  update(places_of_slices(out, dim, index), self, source, {Update::Add, true, alpha}, out);
}

void index_copy_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                           const TensorBase& source, const TensorBase& out) const {
  update(places_of_slices(out, dim, index), self, source, {Update::Assign}, out);
}

void index_reduce_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                             const TensorBase& source, std::string_view reduce, bool include_self,
                             const TensorBase& out) const {
  update(places_of_slices(out, dim, index), self, source, {update_for(reduce), include_self}, out);
}

void scatter_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                        const TensorBase& src, const TensorBase& out) const {
  scatter(self, dim, index, src, {Update::Assign}, out);
}

void scatter_value_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                              const Scalar& value, const TensorBase& out) const {
  scatter(self, dim, index, filled({}, value, out.dtype(), out.device()), {Update::Assign}, out);
}

void scatter_reduce_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                               const TensorBase& src, std::string_view reduce,
                               const TensorBase& out) const {
  scatter(self, dim, index, src, {update_for(reduce)}, out);
}

void scatter_value_reduce_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                                     const Scalar& value, std::string_view reduce,
                                     const TensorBase& out) const {
  scatter(self, dim, index, filled({}, value, out.dtype(), out.device()), {update_for(reduce)},
          out);
}

void scatter_reduce_two_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& index,
                                   const TensorBase& src, std::string_view reduce,
                                   bool include_self, const TensorBase& out) const {
  scatter(self, dim, index, src, {update_for(reduce), include_self}, out);
}

}  // namespace at::inline mini::native
