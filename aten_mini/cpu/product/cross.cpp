#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/runs.h>
#include <aten_mini/native/linalg_cross.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The first components of the vectors along `dim`.
TensorBase first_components(const TensorBase& tensor, int64_t dim) {
  DimVector sizes(tensor.sizes());
  sizes[dim] = 1;
  return make_view(tensor, sizes, tensor.strides(), tensor.storage_offset());
}

/// Integers are unsigned, so that they wrap.
template <class T>
void write_products(const TensorBase& out, const TensorBase& left, const TensorBase& right,
                    int64_t dim) {
  const TensorBase starts[] = {first_components(out, dim), first_components(left, dim),
                               first_components(right, dim)};
  LoopNest nest;
  nest.build_pointwise({starts, starts + 1, starts + 2});
  const int64_t steps[] = {out.stride(dim), left.stride(dim), right.stride(dim)};
  for_each_run(nest, {out.raw_data(), left.raw_data(), right.raw_data()}, false,
               [=](const Run& run) {
                 for (int64_t i = 0; i < run.length; ++i) {
                   const auto at = [&](int operand) {
                     return reinterpret_cast<T*>(run.data[operand] + i * run.strides[operand]);
                   };
                   const T a[] = {at(1)[0], at(1)[steps[1]], at(1)[2 * steps[1]]};
                   const T b[] = {at(2)[0], at(2)[steps[2]], at(2)[2 * steps[2]]};
                   T* to = at(0);
                   to[0] = a[1] * b[2] - a[2] * b[1];
                   to[steps[0]] = a[2] * b[0] - a[0] * b[2];
                   to[2 * steps[0]] = a[0] * b[1] - a[1] * b[0];
                 }
               });
}

}  // namespace

void cross_cpu::impl(const TensorBase& self, const TensorBase& other, int64_t dim,
                     const TensorBase& out) const {
  const ScalarType dtype = out.is_floating_point() ? compute_dtype(out.dtype()) : kLong;
  const auto write = dtype == kFloat    ? write_products<float>
                     : dtype == kDouble ? write_products<double>
                                        : write_products<uint64_t>;
  const int64_t d = wrap_dim(dim, out.dim());
  if (dtype == out.dtype()) return write(out, self, other, d);
  const TensorBase wide = scratch_tensor(out.sizes(), dtype);
  write(wide, dense_as(self, dtype), dense_as(other, dtype), d);
  cpu::copy(out, wide);
}

}  // namespace at::inline mini::native
