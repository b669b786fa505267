#include <algorithm>

#include <aten_mini/cpu/complex/complex.h>
#include <aten_mini/cpu/product/narrow_formats.h>
#include <aten_mini/native/addmm.h>
#include <aten_mini/native/baddbmm.h>
#include <aten_mini/native/bmm.h>
#include <aten_mini/native/mm.h>

namespace at::inline mini::native {
namespace {

using detail::Matrix;

/// Without the CPU's dot products, a narrow panel would only be widened again.
bool gains_by_dots(const TensorBase& a, const Scalar& alpha, const TensorBase& out) {
  constexpr int64_t kLeastSize = 32;
  return a.dtype() == kBFloat16 && alpha.toDouble() == 1 &&
         std::min({out.size(-2), out.size(-1), a.size(-1)}) >= kLeastSize &&
         detail::has_extension(detail::Extension::BFloat16) &&
         detail::multiply_bfloat16s != nullptr;
}

void multiply_add(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                  const Scalar& beta, const Scalar& alpha, const TensorBase& out) {
  if (out.is_complex()) return detail::multiply_complex(addend, a, b, beta, alpha, out);
  if (gains_by_dots(a, alpha, out)) return detail::multiply_bfloat16s(addend, a, b, beta, out);
  detail::multiply({out.size(-2), out.size(-1), a.size(-1), alpha, beta},
                   out.dim() == 3 ? out.size(0) : 1, [&](int64_t i) -> detail::Product {
                     return {Matrix::in_batch(out, i), Matrix::in_batch(a, i),
                             Matrix::in_batch(b, i), Matrix::in_batch(addend, i)};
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
