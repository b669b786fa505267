#include <aten_mini/core/geometry.h>
#include <aten_mini/native/addmm.h>
#include <aten_mini/native/baddbmm.h>
#include <aten_mini/native/bmm.h>
#include <aten_mini/native/dot.h>
#include <aten_mini/native/linalg_cross.h>
#include <aten_mini/native/mm.h>

namespace at::inline mini::native {
namespace {

/// Declares the product of two matrices, or of two batches of them if `rank` is 3.
DimVector declare_product(MetaBase& op, const TensorBase& a, const TensorBase& b, int64_t rank,
                          ScalarType out_dtype) {
  check(a.dim() == rank && b.dim() == rank, "the factors must have ", rank,
        " dimensions, got shapes ", a.sizes(), " and ", b.sizes());
  check(a.size(-1) == b.size(-2) && (rank == 2 || a.size(0) == b.size(0)), "the shapes ", a.sizes(),
        " and ", b.sizes(), " cannot be multiplied");
  check(a.dtype() == b.dtype(), "the factors must share one dtype, got ", a.dtype(), " and ",
        b.dtype());
  check_dtype(a.dtype(), Dtypes::Numeric | Dtypes::Complex);
  check(out_dtype == a.dtype() || (out_dtype == kFloat && compute_dtype(a.dtype()) == kFloat),
        "out_dtype must be the dtype of the factors, or float32 for 16-bit floats; got ", out_dtype,
        " for ", a.dtype());
  DimVector shape(a.sizes());
  shape.back() = b.size(-1);
  op.set_output_raw_strided(0, shape, {}, a.options().dtype(out_dtype));
  return shape;
}

void declare_sum(MetaBase& op, const TensorBase& self, const TensorBase& a, const TensorBase& b,
                 int64_t rank, ScalarType out_dtype, const Scalar& beta, const Scalar& alpha) {
  const DimVector shape = declare_product(op, a, b, rank, out_dtype);
  check(self.dtype() == a.dtype() || self.dtype() == out_dtype,
        "self must have the dtype of the factors or of the result, ", out_dtype, ", got ",
        self.dtype());
  check(is_expandable_to(self.sizes(), shape), "self must broadcast to the shape of the product, ",
        shape, ", got shape ", self.sizes());
  beta.check_fits(compute_dtype(self.dtype()), "beta");
  alpha.check_fits(compute_dtype(self.dtype()), "alpha");
  op.declare(MetaBase::kUpdatesFirstInput);
}

}  // namespace

void mm_meta::meta(const TensorBase& self, const TensorBase& mat2) {
  declare_product(*this, self, mat2, 2, self.dtype());
}

void bmm_meta::meta(const TensorBase& self, const TensorBase& mat2) {
  declare_product(*this, self, mat2, 3, self.dtype());
}

void addmm_meta::meta(const TensorBase& self, const TensorBase& mat1, const TensorBase& mat2,
                      const Scalar& beta, const Scalar& alpha) {
  declare_sum(*this, self, mat1, mat2, 2, mat1.dtype(), beta, alpha);
}

void baddbmm_meta::meta(const TensorBase& self, const TensorBase& batch1, const TensorBase& batch2,
                        const Scalar& beta, const Scalar& alpha) {
  declare_sum(*this, self, batch1, batch2, 3, batch1.dtype(), beta, alpha);
}

void mm_dtype_meta::meta(const TensorBase& self, const TensorBase& mat2, ScalarType out_dtype) {
  declare_product(*this, self, mat2, 2, out_dtype);
}

void bmm_dtype_meta::meta(const TensorBase& self, const TensorBase& mat2, ScalarType out_dtype) {
  declare_product(*this, self, mat2, 3, out_dtype);
}

void addmm_dtype_meta::meta(const TensorBase& self, const TensorBase& mat1, const TensorBase& mat2,
                            ScalarType out_dtype, const Scalar& beta, const Scalar& alpha) {
  declare_sum(*this, self, mat1, mat2, 2, out_dtype, beta, alpha);
}

void baddbmm_dtype_meta::meta(const TensorBase& self, const TensorBase& batch1,
                              const TensorBase& batch2, ScalarType out_dtype, const Scalar& beta,
                              const Scalar& alpha) {
  declare_sum(*this, self, batch1, batch2, 3, out_dtype, beta, alpha);
}

void dot_meta::meta(const TensorBase& self, const TensorBase& tensor) {
  check(self.dim() == 1 && self.sizes() == tensor.sizes(),
        "the factors must be vectors of one length, got shapes ", self.sizes(), " and ",
        tensor.sizes());
  check(self.dtype() == tensor.dtype(), "the factors must share one dtype, got ", self.dtype(),
        " and ", tensor.dtype());
  check_dtype(self.dtype(), Dtypes::Numeric | Dtypes::Complex);
  set_output_raw_strided(0, {}, {}, self.options());
}

void linalg_cross_meta::meta(const TensorBase& self, const TensorBase& other, int64_t dim) {
  check(self.dim() == other.dim(), "self and other must have the same rank, got shapes ",
        self.sizes(), " and ", other.sizes());
  check(self.size(dim) == 3 && other.size(dim) == 3, "dimension ", dim,
        " must have size 3, got shapes ", self.sizes(), " and ", other.sizes());
  check(self.dtype() == other.dtype(), "the factors must share one dtype, got ", self.dtype(),
        " and ", other.dtype());
  check_dtype(self.dtype(), Dtypes::Numeric);
  set_output_raw_strided(0, broadcast_shapes(self.sizes(), other.sizes()), {}, self.options());
}

}  // namespace at::inline mini::native
