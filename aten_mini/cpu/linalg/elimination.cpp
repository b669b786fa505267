// The operators that are built on LU, Cholesky and triangles.

#include <cmath>

#include <aten_mini/cpu/linalg/elimination.h>
#include <aten_mini/native/_check_info.h>
#include <aten_mini/native/_linalg_det.h>
#include <aten_mini/native/_linalg_slogdet.h>
#include <aten_mini/native/_lu_permutation.h>
#include <aten_mini/native/linalg_cholesky_ex.h>
#include <aten_mini/native/linalg_inv_ex.h>
#include <aten_mini/native/linalg_lu_factor_ex.h>
#include <aten_mini/native/linalg_lu_solve.h>
#include <aten_mini/native/linalg_matrix_exp.h>
#include <aten_mini/native/linalg_solve_triangular.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr const char* kSingular = "is singular";

/// Raises LinAlgError about the first matrix whose entry in the contiguous `info` is not 0.
void check_info(const TensorBase& info, std::string_view fault) {
  const int32_t* begin = elements_of<int32_t>(info);
  const int32_t* found =
      std::find_if(begin, begin + info.numel(), [](int32_t entry) { return entry != 0; });
  if (found == begin + info.numel()) return;
  check<LinAlgError>(info.dim() > 0, "the matrix ", fault, " (info is ", *found, ")");
  fail<LinAlgError>("matrix ", found - begin, " of the batch ", fault, " (info is ", *found, ")");
}

int64_t longer_side(const TensorBase& matrices) {
  return std::max(matrices.size(-2), matrices.size(-1));
}

Matrix transposed_if(bool condition, const Matrix& matrix) {
  return condition ? matrix.transposed() : matrix;
}

/// A contiguous copy, which no other thread can change after the check.
TensorBase checked_pivots(const TensorBase& pivots, int64_t rows) {
  TensorBase copy = scratch_tensor(pivots.sizes(), kInt);
  cpu::copy(copy, pivots);
  for (int64_t i = 0; i < copy.numel(); ++i) {
    const int32_t pivot = elements_of<int32_t>(copy)[i];
    check(pivot >= 1 && pivot <= rows, "the pivot ", pivot,
          " is out of range: they count from 1 to ", rows);
  }
  return copy;
}

/// A product as fraction x 2^exponent, which cannot overflow on the way.
struct Determinant {
  double fraction = 1;
  int exponent = 0;
};

/// Fills `factors` and `pivots`, and calls `use` with what else is known of each matrix.
void factor_all(const TensorBase& matrices, const TensorBase& factors, const TensorBase& pivots,
                FunctionRef<void(int64_t index, int32_t info, Determinant)> use,
                bool wants_determinant = true) {
  const Batch batch(matrices);
  batch.run(longer_side(matrices), [&]<class T>(int64_t index) {
    const WorkMatrix<T> a(matrices.size(-2), matrices.size(-1), batch.matrix(matrices, index));
    const int64_t steps = pivots.size(-1);
    int32_t* rows = elements_of<int32_t>(pivots) + index * steps;
    const int32_t info = Elimination<T>::factor_lu(a, rows);
    a.store(batch.matrix(factors, index));
    Determinant product;
    for (int64_t i = 0; wants_determinant && i < steps; ++i) {
      int exponent = 0;
      product.fraction =
          std::frexp(product.fraction * (rows[i] == i + 1 ? a(i, i) : -a(i, i)), &exponent);
      product.exponent += exponent;
    }
    use(index, info, product);
  });
}

/// `solve(x, a, index)` makes x a^-1 of x or, from the left, x a^-T.
template <class F>
void solve_all(const TensorBase& matrices, const TensorBase& sides, bool left,
               const TensorBase& out, F solve) {
  if (out.numel() == 0) return;
  const Batch batch(out);
  const int64_t n = matrices.size(-1);
  batch.run(longer_side(out), [&]<class T>(int64_t index) {
    const WorkMatrix<T> a(n, n, batch.matrix(matrices, index));
    const WorkMatrix<T> x(out.size(left ? -1 : -2), n,
                          transposed_if(left, batch.matrix(sides, index)));
    solve(x, a, index);
    x.store(transposed_if(left, batch.matrix(out, index)));
  });
}

/// Taylor's series of a fraction of `a` that is small enough for it, which is then squared.
void exponentiate(const WorkMatrix<double>& a, int terms, const Matrix& out) {
  const int64_t n = a.rows;
  double norm = 0;
  for (int64_t j = 0; j < n; ++j) {
    double sum = 0;
    for (int64_t i = 0; i < n; ++i) sum += std::abs(a(i, j));
    norm = sum > norm || std::isnan(sum) ? sum : norm;
  }
  const int squarings = std::isfinite(norm) && norm > 0.5 ? std::ilogb(norm) + 2 : 0;
  const WorkMatrix<double> buffers[] = {{n, n}, {n, n}};
  const WorkMatrix<double>* sum = buffers;
  const WorkMatrix<double>* next = buffers + 1;
  const auto advance = [&](const WorkMatrix<double>& factor, double scale) {
    multiply({n, n, n, scale}, 1, [&](int64_t) -> Product {
      return {next->matrix().transposed(), sum->matrix().transposed(),
              factor.matrix().transposed()};
    });
    std::swap(sum, next);
  };
  sum->set_diagonal(1);
  for (int k = terms; k > 0; --k) {
    advance(a, std::ldexp(1.0 / k, -squarings));
    for (int64_t i = 0; i < n; ++i) (*sum)(i, i) += 1;
  }
  for (int i = 0; i < squarings; ++i) advance(*sum, 1);
  sum->store(out);
}

}  // namespace

void lu_factor_cpu::impl(const TensorBase& A, bool /*pivot*/, bool check_errors,
                         const TensorBase& LU, const TensorBase& pivots,
                         const TensorBase& info) const {
  factor_all(
      A, LU, pivots,
      [&](int64_t index, int32_t found, Determinant) { elements_of<int32_t>(info)[index] = found; },
      /*wants_determinant=*/false);
  if (check_errors) check_info(info, kSingular);
}

void det_cpu::impl(const TensorBase& A, const TensorBase& result, const TensorBase& LU,
                   const TensorBase& pivots) const {
  factor_all(A, LU, pivots, [&](int64_t index, int32_t, Determinant product) {
    put(result, index, std::ldexp(product.fraction, product.exponent));
  });
}

void slogdet_cpu::impl(const TensorBase& A, const TensorBase& sign, const TensorBase& logabsdet,
                       const TensorBase& LU, const TensorBase& pivots) const {
  factor_all(A, LU, pivots, [&](int64_t index, int32_t, Determinant product) {
    put(sign, index, product.fraction > 0 ? 1 : product.fraction < 0 ? -1 : 0);
    // Twice the fraction is 1 for a power of two, whose logarithm is then exact.
    put(logabsdet, index,
        std::log(2 * std::abs(product.fraction)) + (product.exponent - 1) * std::log(2.0));
  });
}

void inverse_cpu::impl(const TensorBase& A, bool check_errors, const TensorBase& inverse,
                       const TensorBase& info) const {
  const Batch batch(A);
  const int64_t n = A.size(-1);
  batch.run(n, [&]<class T>(int64_t index) {
    const WorkMatrix<T> a(n, n, batch.matrix(A, index));
    const WorkMatrix<T> x(n, n);
    const Scratch<int32_t> pivots(n);
    elements_of<int32_t>(info)[index] = Elimination<T>::factor_lu(a, pivots.data());
    x.set_diagonal(1);
    Elimination<T>::solve_right_by_lu(x, a, pivots.data(), /*transposed=*/true);
    x.store(batch.matrix(inverse, index).transposed());
  });
  if (check_errors) check_info(info, kSingular);
}

void lu_solve_cpu::impl(const TensorBase& LU, const TensorBase& pivots, const TensorBase& B,
                        bool left, bool adjoint, const TensorBase& out) const {
  const TensorBase rows = checked_pivots(pivots, LU.size(-1));
  solve_all(LU, B, left, out,
            [&]<class T>(const WorkMatrix<T>& x, const WorkMatrix<T>& a, int64_t index) {
              Elimination<T>::solve_right_by_lu(
                  x, a, elements_of<int32_t>(rows) + Batch(out).offset(rows, index, 1),
                  left != adjoint);
            });
}

void solve_triangular_cpu::impl(const TensorBase& self, const TensorBase& B, bool upper, bool left,
                                bool unitriangular, const TensorBase& out) const {
  solve_all(
      self, B, left, out, [&]<class T>(const WorkMatrix<T>& x, const WorkMatrix<T>& a, int64_t) {
        const Triangle triangle = {a.matrix(), upper, unitriangular};
        Elimination<T>::solve_right(x, left ? triangle.transposed() : triangle, {0, x.columns});
      });
}

void cholesky_cpu::impl(const TensorBase& self, bool upper, bool check_errors, const TensorBase& L,
                        const TensorBase& info) const {
  const Batch batch(self);
  const int64_t n = self.size(-1);
  batch.run(n, [&]<class T>(int64_t index) {
    const WorkMatrix<T> a(n, n, transposed_if(upper, batch.matrix(self, index)));
    elements_of<int32_t>(info)[index] = Elimination<T>::factor_cholesky(a);
    for (int64_t j = 1; j < n; ++j) std::fill_n(a.column(j), j, T(0));
    a.store(transposed_if(upper, batch.matrix(L, index)));
  });
  if (check_errors) check_info(info, "is not positive definite");
}

void check_info_cpu::impl(const TensorBase& info, std::string_view fault,
                          const TensorBase& out) const {
  check_info(dense_as(info, kInt), fault);
  *elements_of<bool>(out) = true;
}

void lu_permutation_cpu::impl(const TensorBase& LU, const TensorBase& pivots,
                              const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t n = LU.size(-2);
  const int64_t steps = pivots.size(-1);
  const TensorBase rows = checked_pivots(pivots, n);
  std::memset(out.raw_data(), 0, out.nbytes());
  Batch(out).for_each(n, [&](int64_t index) {
    const Scratch<int64_t> order(n);
    for (int64_t i = 0; i < n; ++i) order[i] = i;
    for (int64_t i = 0; i < steps; ++i)
      std::swap(order[i], order[elements_of<int32_t>(rows)[index * steps + i] - 1]);
    for (int64_t i = 0; i < n; ++i) {
      Scalar(1).store(out.raw_data() + ((index * n + order[i]) * n + i) * out.element_size(),
                      out.dtype());
    }
  });
}

void matrix_exp_cpu::impl(const TensorBase& self, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const Batch batch(self);
  const int64_t n = self.size(-1);
  batch.for_each(n, [&](int64_t index) {
    exponentiate({n, n, batch.matrix(self, index)}, self.dtype() == kDouble ? 14 : 10,
                 batch.matrix(out, index));
  });
}

}  // namespace at::inline mini::native
