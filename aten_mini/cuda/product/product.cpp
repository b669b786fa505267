// Brings products into the layouts that cuBLAS takes.

#include <algorithm>

#include <aten_mini/cuda/product/cublas.h>
#include <aten_mini/cuda/product/product.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/addmm.h>
#include <aten_mini/native/baddbmm.h>
#include <aten_mini/native/bmm.h>
#include <aten_mini/native/dot.h>
#include <aten_mini/native/mm.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

/// `tensor` broadcast to three dimensions.
TensorBase as_batch(const TensorBase& tensor, int64_t batch, int64_t rows, int64_t columns) {
  if (!tensor.defined()) return {};
  const auto stride = [&](int64_t d) {
    return -d <= tensor.dim() && tensor.size(d) > 1 ? tensor.stride(d) : 0;
  };
  return view_of(tensor, {batch, rows, columns}, {stride(-3), stride(-2), stride(-1)});
}

TensorBase transposed(const TensorBase& batch) {
  return view_of(batch, {batch.size(0), batch.size(2), batch.size(1)},
                 {batch.stride(0), batch.stride(2), batch.stride(1)});
}

/// The stride from column to column, if each is dense and none overlaps the next.
std::optional<int64_t> leading_stride(const TensorBase& batch) {
  const int64_t stride = batch.size(2) == 1 ? batch.size(1) : batch.stride(2);
  const bool fits = (batch.size(1) == 1 || batch.stride(1) == 1) && stride >= batch.size(1);
  return fits && stride <= kLargestForBlas ? std::optional(stride) : std::nullopt;
}

/// Replaces `batch` by a copy if it must.
BlasMatrices for_reading(TensorBase& batch) {
  if (const auto stride = leading_stride(batch))
    return {batch.raw_data(), batch.dtype(), false, *stride, batch.stride(0)};
  if (const auto stride = leading_stride(transposed(batch)))
    return {batch.raw_data(), batch.dtype(), true, *stride, batch.stride(0)};
  const int64_t distinct = batch.stride(0) == 0 ? 1 : batch.size(0);
  const TensorBase copy = dense_as(
      view_of(batch, {distinct, batch.size(1), batch.size(2)}, batch.strides()), batch.dtype());
  batch = as_batch(copy, batch.size(0), batch.size(1), batch.size(2));
  return for_reading(batch);
}

/// Adds to `out` what it holds, times `beta`. Its columns must be dense.
void multiply_into_columns(TensorBase a, TensorBase b, double beta, double alpha,
                           const TensorBase& out) {
  const BlasMatrices left = for_reading(a);
  const BlasMatrices right = for_reading(b);
  multiply_by_cublas(
      {out.size(0),
       out.size(1),
       out.size(2),
       a.size(2),
       alpha,
       beta,
       left,
       right,
       {out.raw_data(), out.dtype(), false, leading_stride(out).value_or(0), out.stride(0)}},
      out.device());
}

void multiply_batches(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                      const Scalar& beta, const Scalar& alpha, const TensorBase& out) {
  const int64_t largest = std::max({out.size(0), out.size(1), out.size(2), a.size(2)});
  if (!out.is_floating_point() || a.size(2) == 0 || largest > kLargestForBlas)
    return multiply_in_tiles(addend, a, b, beta, alpha, out);
  const bool has_dense_rows = leading_stride(transposed(out)).has_value();
  if (!has_dense_rows && !leading_stride(out)) {
    const TensorBase dense = allocate_contiguous(out.sizes(), out.dtype(), out.device());
    multiply_batches(addend, a, b, beta, alpha, dense);
    return copy_elements(out, dense);
  }
  if (addend.defined() && addend.raw_data() != out.raw_data()) copy_elements(out, addend);
  const double kept = addend.defined() ? beta.toDouble() : 0;
  if (!has_dense_rows) return multiply_into_columns(a, b, kept, alpha.toDouble(), out);
  multiply_into_columns(transposed(b), transposed(a), kept, alpha.toDouble(), transposed(out));
}

}  // namespace

void multiply(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
              const Scalar& beta, const Scalar& alpha, const TensorBase& out) {
  if (out.numel() == 0) return;
  const int64_t batch = out.dim() == 3 ? out.size(0) : 1;
  const int64_t rows = out.size(-2);
  const int64_t columns = out.size(-1);
  // A factor of 0 drops its term, NaN and all.
  const int64_t depth = alpha.toDouble() == 0 ? 0 : a.size(-1);
  multiply_batches(beta.toDouble() == 0 ? TensorBase() : as_batch(addend, batch, rows, columns),
                   as_batch(a, batch, rows, depth), as_batch(b, batch, depth, columns), beta, alpha,
                   as_batch(out, batch, rows, columns));
}

}  // namespace detail::gpu

namespace native {

using detail::gpu::multiply;
using detail::gpu::view_of;

void mm_cuda::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& out) const {
  multiply({}, self, mat2, 0, 1, out);
}

void bmm_cuda::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& out) const {
  multiply({}, self, mat2, 0, 1, out);
}

void addmm_cuda::impl(const TensorBase& self, const TensorBase& mat1, const TensorBase& mat2,
                      const Scalar& beta, const Scalar& alpha, const TensorBase& out) const {
  multiply(self, mat1, mat2, beta, alpha, out);
}

void baddbmm_cuda::impl(const TensorBase& self, const TensorBase& batch1, const TensorBase& batch2,
                        const Scalar& beta, const Scalar& alpha, const TensorBase& out) const {
  multiply(self, batch1, batch2, beta, alpha, out);
}

void mm_dtype_cuda::impl(const TensorBase& self, const TensorBase& mat2, ScalarType /*out_dtype*/,
                         const TensorBase& out) const {
  multiply({}, self, mat2, 0, 1, out);
}

void bmm_dtype_cuda::impl(const TensorBase& self, const TensorBase& mat2, ScalarType /*out_dtype*/,
                          const TensorBase& out) const {
  multiply({}, self, mat2, 0, 1, out);
}

void addmm_dtype_cuda::impl(const TensorBase& self, const TensorBase& mat1, const TensorBase& mat2,
                            ScalarType /*out_dtype*/, const Scalar& beta, const Scalar& alpha,
                            const TensorBase& out) const {
  multiply(self, mat1, mat2, beta, alpha, out);
}

void baddbmm_dtype_cuda::impl(const TensorBase& self, const TensorBase& batch1,
                              const TensorBase& batch2, ScalarType /*out_dtype*/,
                              const Scalar& beta, const Scalar& alpha,
                              const TensorBase& out) const {
  multiply(self, batch1, batch2, beta, alpha, out);
}

void dot_cuda::impl(const TensorBase& self, const TensorBase& tensor, const TensorBase& out) const {
  multiply({}, view_of(self, {1, self.numel()}, {0, self.stride(0)}),
           view_of(tensor, {self.numel(), 1}, {tensor.stride(0), 0}), 0, 1,
           view_of(out, {1, 1}, {1, 1}));
}

}  // namespace native
}  // namespace at::inline mini
