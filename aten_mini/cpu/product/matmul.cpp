#include <aten_mini/cpu/complex/complex.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/native/addmm.h>
#include <aten_mini/native/baddbmm.h>
#include <aten_mini/native/bmm.h>
#include <aten_mini/native/mm.h>

namespace at::inline mini::native {
namespace {

using detail::Matrix;

/// Matrix `index` of a batch, or the one matrix that serves all.
Matrix matrix_at(const TensorBase& tensor, int64_t index) {
  if (!tensor.defined()) return {};
  const bool is_batch = index > 0 && tensor.dim() == 3 && tensor.sizes()[0] > 1;
  return Matrix::of(tensor).advanced(is_batch ? index * tensor.strides()[0] * tensor.element_size()
                                              : 0);
}

void multiply_add(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                  const Scalar& beta, const Scalar& alpha, const TensorBase& out) {
  if (out.is_complex()) return detail::multiply_complex(addend, a, b, beta, alpha, out);
  detail::multiply({out.size(-2), out.size(-1), a.size(-1), alpha, beta},
                   out.dim() == 3 ? out.size(0) : 1, [&](int64_t i) -> detail::Product {
                     return {matrix_at(out, i), matrix_at(a, i), matrix_at(b, i),
                             matrix_at(addend, i)};
                   });
}

}  // namespace

void mm_cpu::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& out) const {
  if (!detail::try_multiply_small(self, mat2, out)) multiply_add({}, self, mat2, 0, 1, out);
}

void bmm_cpu::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& out) const {
  multiply_add({}, self, mat2, 0, 1, out);
}

void addmm_cpu::impl(const TensorBase& self, const TensorBase& mat1, const TensorBase& mat2,
                     const Scalar& beta, const Scalar& alpha, const TensorBase& out) const {
  multiply_add(self, mat1, mat2, beta, alpha, out);
}

void baddbmm_cpu::impl(const TensorBase& self, const TensorBase& batch1, const TensorBase& batch2,
                       const Scalar& beta, const Scalar& alpha, const TensorBase& out) const {
  multiply_add(self, batch1, batch2, beta, alpha, out);
}

void mm_dtype_cpu::impl(const TensorBase& self, const TensorBase& mat2, ScalarType /*out_dtype*/,
                        const TensorBase& out) const {
  multiply_add({}, self, mat2, 0, 1, out);
}

void bmm_dtype_cpu::impl(const TensorBase& self, const TensorBase& mat2, ScalarType /*out_dtype*/,
                         const TensorBase& out) const {
  multiply_add({}, self, mat2, 0, 1, out);
}

void addmm_dtype_cpu::impl(const TensorBase& self, const TensorBase& mat1, const TensorBase& mat2,
                           ScalarType /*out_dtype*/, const Scalar& beta, const Scalar& alpha,
                           const TensorBase& out) const {
  multiply_add(self, mat1, mat2, beta, alpha, out);
}

void baddbmm_dtype_cpu::impl(const TensorBase& self, const TensorBase& batch1,
                             const TensorBase& batch2, ScalarType /*out_dtype*/, const Scalar& beta,
                             const Scalar& alpha, const TensorBase& out) const {
  multiply_add(self, batch1, batch2, beta, alpha, out);
}

}  // namespace at::inline mini::native
