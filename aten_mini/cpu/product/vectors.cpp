// The products of two vectors.

#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/complex/complex.h>
#include <aten_mini/cpu/product/vector_loops.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/runs.h>
#include <aten_mini/native/dot.h>
#include <aten_mini/native/linalg_cross.h>

namespace at::inline mini::detail {

const VectorLoops& vector_loops(ScalarType dtype) {
  const AllVectorLoops& all = active_loops(kLoopsByTarget<VectorKernel>);
  if (isReducedFloatingType(dtype)) return dtype == kHalf ? all.halves : all.bfloat16s;
  return dtype == kFloat ? all.floats : all.doubles;
}

}  // namespace at::inline mini::detail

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

/// The parts depend on the length alone, and are added in order.
double dot_of_floats(const TensorBase& a, const TensorBase& b) {
  constexpr int64_t kPart = 1 << 17;
  const VectorLoops& loops = vector_loops(a.dtype());
  const auto part_from = [&](int64_t first) {
    const auto start = [first](const TensorBase& t) {
      return t.raw_data() + first * t.stride(0) * t.element_size();
    };
    return loops.dot(start(a), a.stride(0), start(b), b.stride(0),
                     std::min(kPart, a.numel() - first));
  };
  if (a.numel() <= kPart) return part_from(0);
  const int64_t parts = (a.numel() - 1) / kPart + 1;
  const Scratch<double> sums(parts);
  parallel_for(0, parts, 1, [&](int64_t part, int64_t end) {
    for (; part < end; ++part) sums[part] = part_from(part * kPart);
  });
  double total = 0;
  for (int64_t part = 0; part < parts; ++part) total += sums[part];
  return total;
}

int64_t dot_of_integers(const TensorBase& a, const TensorBase& b) {
  const TensorBase left = dense_as(a, kLong);
  const TensorBase right = dense_as(b, kLong);
  const uint64_t* x = elements_of<uint64_t>(left);
  const uint64_t* y = elements_of<uint64_t>(right);
  uint64_t total = 0;
  for (int64_t i = 0, count = a.numel(); i < count; ++i) total += x[i] * y[i];
  return static_cast<int64_t>(total);
}

}  // namespace

void dot_cpu::impl(const TensorBase& self, const TensorBase& tensor, const TensorBase& out) const {
  if (out.is_complex()) {
    const auto as_matrix = [](const TensorBase& t, int64_t rows, int64_t columns) {
      const int64_t step = t.dim() == 0 ? 1 : t.stride(0);
      return make_view(t, {rows, columns}, {step, step}, t.storage_offset());
    };
    return multiply_complex({}, as_matrix(self, 1, self.numel()),
                            as_matrix(tensor, self.numel(), 1), 0, 1, as_matrix(out, 1, 1));
  }
  const Scalar total = self.is_floating_point() ? Scalar(dot_of_floats(self, tensor))
                                                : dot_of_integers(self, tensor);
  total.store(out.raw_data(), out.dtype());
}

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
