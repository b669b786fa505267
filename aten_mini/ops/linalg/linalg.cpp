#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_check_info.h>
#include <aten_mini/native/_linalg_det.h>
#include <aten_mini/native/_linalg_eigh.h>
#include <aten_mini/native/_linalg_slogdet.h>
#include <aten_mini/native/_linalg_svd.h>
#include <aten_mini/native/_lu_permutation.h>
#include <aten_mini/native/geqrf.h>
#include <aten_mini/native/linalg_cholesky_ex.h>
#include <aten_mini/native/linalg_householder_product.h>
#include <aten_mini/native/linalg_inv_ex.h>
#include <aten_mini/native/linalg_lu_factor_ex.h>
#include <aten_mini/native/linalg_lu_solve.h>
#include <aten_mini/native/linalg_matrix_exp.h>
#include <aten_mini/native/linalg_qr.h>
#include <aten_mini/native/linalg_solve_triangular.h>
#include <aten_mini/ops/linalg/matrices.h>

namespace at::inline mini::native {
namespace {

/// Declares outputs one after another, each with an item for every matrix of a batch.
class Outputs {
 public:
  Outputs(MetaBase& op, const TensorBase& model) : Outputs(op, model, batch_sizes(model)) {}
  Outputs(MetaBase& op, const TensorBase& model, IntArrayRef batch)
      : op_(op), options_(model.options()), batch_(batch) {
    check_dtype(model.dtype(), kFloatOrDouble);
  }

  /// As in PyTorch, new ones have dense columns.
  Outputs& matrices(int64_t rows, int64_t columns) {
    DimVector shape(batch_);
    shape.append({columns, rows});
    DimVector strides = contiguous_strides(shape);
    std::swap(shape[batch_.size()], shape.back());
    std::swap(strides[batch_.size()], strides.back());
    op_.set_output_raw_strided(count_++, shape, strides, options_);
    return *this;
  }
  Outputs& vectors(int64_t length, std::optional<ScalarType> dtype = {}) {
    DimVector shape(batch_);
    shape.push_back(length);
    return dense(shape, dtype);
  }
  Outputs& numbers(std::optional<ScalarType> dtype = {}) { return dense(batch_, dtype); }
  /// Matrices if they are asked for, and else a tensor of shape [0].
  Outputs& matrices_if(bool is_wanted, int64_t rows, int64_t columns) {
    return is_wanted ? matrices(rows, columns) : dense({0}, {});
  }

 private:
  Outputs& dense(IntArrayRef shape, std::optional<ScalarType> dtype) {
    op_.set_output_contiguous(count_++, shape, options_.dtype(dtype.value_or(options_.dtype())));
    return *this;
  }

  MetaBase& op_;
  TensorOptions options_;
  IntArrayRef batch_;
  int count_ = 0;
};

int64_t shorter_side(const TensorBase& matrices) {
  return std::min(matrices.size(-2), matrices.size(-1));
}

/// Whether `vectors` has one of `length` for each matrix.
bool has_vector_each(const TensorBase& vectors, const TensorBase& matrices, int64_t length) {
  return vectors.dim() + 1 == matrices.dim() && vectors.size(-1) == length &&
         vectors.sizes().slice(0, vectors.dim() - 1) == batch_sizes(matrices);
}

void check_pivots(const TensorBase& pivots, const TensorBase& factors) {
  check(pivots.dtype() == kInt, "pivots must have dtype int32, got ", pivots.dtype());
  check(has_vector_each(pivots, factors, shorter_side(factors)), "pivots must have ",
        shorter_side(factors), " entries for each matrix of shape ", factors.sizes(),
        ", got shape ", pivots.sizes());
}

void declare_solution(MetaBase& op, const TensorBase& a, const char* name, const TensorBase& b,
                      bool left) {
  check_square(a, name);
  check_matrices(b, "B");
  check(b.dtype() == a.dtype(), "B must have the dtype of ", name, ", ", a.dtype(), ", got ",
        b.dtype());
  check(b.size(left ? -2 : -1) == a.size(-1), "B must have ", a.size(-1),
        left ? " rows" : " columns", ", got shape ", b.sizes());
  Outputs(op, a, broadcast_shapes(batch_sizes(a), batch_sizes(b))).matrices(b.size(-2), b.size(-1));
}

}  // namespace

void check_matrices(const TensorBase& tensor, const char* name) {
  check(tensor.dim() >= 2, name, " must have at least 2 dimensions, got shape ", tensor.sizes());
  check(std::max(tensor.size(-2), tensor.size(-1)) <= INT32_MAX, name,
        " can have at most 2^31 - 1 rows and columns, got shape ", tensor.sizes());
}

void check_square(const TensorBase& tensor, const char* name) {
  check_matrices(tensor, name);
  check(tensor.size(-2) == tensor.size(-1), name,
        " must be square in its last two dimensions, got shape ", tensor.sizes());
}

void linalg_lu_factor_ex_meta::meta(const TensorBase& A, bool pivot, bool /*check_errors*/) {
  check_matrices(A, "A");
  check<NotImplementedError>(pivot, "pivot must be True");
  Outputs(*this, A).matrices(A.size(-2), A.size(-1)).vectors(shorter_side(A), kInt).numbers(kInt);
}

void _lu_permutation_meta::meta(const TensorBase& LU, const TensorBase& pivots) {
  check_matrices(LU, "LU");
  check_pivots(pivots, LU);
  DimVector shape(LU.sizes());
  shape.back() = LU.size(-2);
  set_output_contiguous(0, shape, LU.options());
}

void linalg_lu_solve_meta::meta(const TensorBase& LU, const TensorBase& pivots, const TensorBase& B,
                                bool left, bool /*adjoint*/) {
  declare_solution(*this, LU, "LU", B, left);
  check_pivots(pivots, LU);
}

void linalg_solve_triangular_meta::meta(const TensorBase& self, const TensorBase& B, bool /*upper*/,
                                        bool left, bool /*unitriangular*/) {
  declare_solution(*this, self, "A", B, left);
}

void linalg_inv_ex_meta::meta(const TensorBase& A, bool /*check_errors*/) {
  check_square(A, "A");
  Outputs(*this, A).matrices(A.size(-1), A.size(-1)).numbers(kInt);
}

void _linalg_det_meta::meta(const TensorBase& A) {
  check_square(A, "A");
  Outputs(*this, A).numbers().matrices(A.size(-1), A.size(-1)).vectors(A.size(-1), kInt);
}

void _linalg_slogdet_meta::meta(const TensorBase& A) {
  check_square(A, "A");
  Outputs(*this, A).numbers().numbers().matrices(A.size(-1), A.size(-1)).vectors(A.size(-1), kInt);
}

void linalg_cholesky_ex_meta::meta(const TensorBase& self, bool /*upper*/, bool /*check_errors*/) {
  check_square(self, "A");
  Outputs(*this, self).matrices(self.size(-1), self.size(-1)).numbers(kInt);
}

void _check_info_meta::meta(const TensorBase& info, std::string_view /*fault*/) {
  check_dtype(info.dtype(), Dtypes::Integral);
  set_output_contiguous(0, {}, info.options().dtype(kBool));
}

void linalg_qr_meta::meta(const TensorBase& A, std::string_view mode) {
  check_matrices(A, "A");
  check(mode == "reduced" || mode == "complete" || mode == "r",
        "mode must be 'reduced', 'complete' or 'r', got '", mode, "'");
  const int64_t inner = mode == "complete" ? A.size(-2) : shorter_side(A);
  Outputs(*this, A).matrices_if(mode != "r", A.size(-2), inner).matrices(inner, A.size(-1));
}

void geqrf_meta::meta(const TensorBase& self) {
  check_matrices(self, "self");
  Outputs(*this, self).matrices(self.size(-2), self.size(-1)).vectors(shorter_side(self));
  for (const int index : {0, 1}) allow_output_cast(index, OutputCast::SameKind);
}

void linalg_householder_product_meta::meta(const TensorBase& input, const TensorBase& tau) {
  check_matrices(input, "input");
  check(input.size(-2) >= input.size(-1), "input cannot be wider than it is high, got shape ",
        input.sizes());
  check(
      tau.dim() > 0 && has_vector_each(tau, input, tau.size(-1)) && tau.size(-1) <= input.size(-1),
      "tau must have up to ", input.size(-1), " entries for each matrix of shape ", input.sizes(),
      ", got shape ", tau.sizes());
  check(tau.dtype() == input.dtype(), "tau must have the dtype of input, ", input.dtype(), ", got ",
        tau.dtype());
  Outputs(*this, input).matrices(input.size(-2), input.size(-1));
  allow_output_cast(0, OutputCast::SameKind);
}

void _linalg_eigh_meta::meta(const TensorBase& A, std::string_view UPLO, bool compute_v) {
  check_square(A, "A");
  check(UPLO == "L" || UPLO == "U" || UPLO == "l" || UPLO == "u", "UPLO must be 'L' or 'U', got '",
        UPLO, "'");
  Outputs(*this, A).vectors(A.size(-1)).matrices_if(compute_v, A.size(-1), A.size(-1));
}

void _linalg_svd_meta::meta(const TensorBase& A, bool full_matrices, bool compute_uv,
                            std::optional<std::string_view> driver) {
  check_matrices(A, "A");
  check(!driver, "driver must be None, as there is only one algorithm");
  const int64_t count = shorter_side(A);
  Outputs(*this, A)
      .matrices_if(compute_uv, A.size(-2), full_matrices ? A.size(-2) : count)
      .vectors(count)
      .matrices_if(compute_uv, full_matrices ? A.size(-1) : count, A.size(-1));
}

void linalg_matrix_exp_meta::meta(const TensorBase& self) {
  check_square(self, "A");
  check_dtype(self.dtype(), Dtypes::Floating);
  set_output_raw_strided(0, self.sizes(), {}, self.options());
}

}  // namespace at::inline mini::native
