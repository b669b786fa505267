// The operators that are built on reflections.

#include <aten_mini/cpu/linalg/spectra.h>
#include <aten_mini/native/_linalg_eigh.h>
#include <aten_mini/native/_linalg_svd.h>
#include <aten_mini/native/geqrf.h>
#include <aten_mini/native/linalg_householder_product.h>
#include <aten_mini/native/linalg_qr.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

template <class T>
void divide_all(const WorkMatrix<T>& a, double divisor) {
  if (divisor != 1)
    column_loops<T>().divide(a.column(0), a.stride * a.columns, static_cast<T>(divisor));
}

/// Divides a matrix that is far from 1 by a power of two, which it returns, so that sums of squares
/// stay in range. For a matrix that is not finite it returns NaN, and changes nothing.
template <class T>
double normalise(const WorkMatrix<T>& a) {
  constexpr double kFar = 0x1p24;
  T squares = 0;
  column_loops<T>().dots(&squares, {a.column(0), 0, a.stride * a.columns, 1}, a.column(0), 1);
  if (squares < kFar * kFar && squares > 1 / (kFar * kFar)) return 1;
  T largest = 0;
  for (const T* x = a.column(0); x != a.column(a.columns); ++x) {
    if (!std::isfinite(*x)) return NAN;
    largest = std::max(largest, std::abs(*x));
  }
  if (largest == 0) return 1;
  const double scale =
      std::ldexp(1.0, std::max(std::ilogb(largest), std::numeric_limits<T>::min_exponent));
  divide_all(a, scale);
  return scale;
}

/// Leaves R in `a`.
template <class T>
void factor_qr(const WorkMatrix<T>& a, const Reflectors<T>& q) {
  const double scale = normalise(a);
  q.factor(a);
  if (!std::isnan(scale)) divide_all(a, 1 / scale);
}

template <class T>
void store_product(const Reflectors<T>& q, int64_t columns, const Matrix& out) {
  const WorkMatrix<T> product(q.vectors.rows, columns);
  product.set_diagonal(1);
  q.multiply(product, /*is_identity=*/true);
  product.store(out);
}

}  // namespace

void qr_cpu::impl(const TensorBase& A, std::string_view mode, const TensorBase& Q,
                  const TensorBase& R) const {
  if (A.numel() == 0 && Q.numel() == 0) return;
  const Batch batch(A);
  const int64_t m = A.size(-2);
  const int64_t n = A.size(-1);
  batch.run(std::max(m, n), [&]<class T>(int64_t index) {
    const WorkMatrix<T> a(m, n, batch.matrix(A, index));
    const Reflectors<T> q(m, std::min(m, n));
    factor_qr(a, q);
    copy_matrix(batch.matrix(R, index), a.matrix(), R.size(-2), n);
    if (mode != "r") store_product(q, Q.size(-1), batch.matrix(Q, index));
  });
}

void geqrf_cpu::impl(const TensorBase& self, const TensorBase& a, const TensorBase& tau) const {
  if (self.numel() == 0) return;
  const Batch batch(self);
  const int64_t m = self.size(-2);
  const int64_t steps = tau.size(-1);
  batch.run(std::max(m, self.size(-1)), [&]<class T>(int64_t index) {
    const WorkMatrix<T> work(m, self.size(-1), batch.matrix(self, index));
    const Reflectors<T> q(m, steps);
    factor_qr(work, q);
    for (int64_t k = 0; k < steps; ++k) {
      std::copy(&q.vectors(k + 1, k), &q.vectors(m, k), &work(k + 1, k));
      put(tau, index * steps + k, q.taus[k]);
    }
    work.store(batch.matrix(a, index));
  });
}

void householder_product_cpu::impl(const TensorBase& input, const TensorBase& tau,
                                   const TensorBase& out) const {
  if (input.numel() == 0) return;
  const Batch batch(input);
  const int64_t m = input.size(-2);
  const int64_t steps = tau.size(-1);
  const TensorBase taus = dense_as(tau, kDouble);
  batch.run(m, [&]<class T>(int64_t index) {
    const Reflectors<T> q(m, steps);
    copy_matrix(q.vectors.matrix(), batch.matrix(input, index), m, steps);
    for (int64_t k = 0; k < steps; ++k) {
      std::fill_n(q.vectors.column(k), k, T(0));
      q.taus[k] = static_cast<T>(elements_of<double>(taus)[index * steps + k]);
    }
    q.vectors.set_diagonal(1);
    store_product(q, input.size(-1), batch.matrix(out, index));
  });
}

void eigh_cpu::impl(const TensorBase& A, std::string_view UPLO, bool compute_v,
                    const TensorBase& eigenvalues, const TensorBase& eigenvectors) const {
  if (A.numel() == 0) return;
  const Batch batch(A);
  const int64_t n = A.size(-1);
  batch.run(n, [&]<class T>(int64_t index) {
    const Matrix given = batch.matrix(A, index);
    const WorkMatrix<T> a(n, n, UPLO == "U" || UPLO == "u" ? given.transposed() : given);
    for (int64_t j = 1; j < n; ++j) {
      for (int64_t i = 0; i < j; ++i) a(i, j) = a(j, i);
    }
    const WorkMatrix<T> vectors(n, compute_v ? n : 0);
    const Scratch<double> values(n);
    const double scale = normalise(a);
    if (std::isnan(scale)) {
      std::fill_n(values.data(), n, scale);
      divide_all(vectors, scale);
    } else {
      vectors.set_diagonal(1);
      Spectra<T>::eigen(a, values.data(), vectors);
    }
    for (int64_t i = 0; i < n; ++i) put(eigenvalues, index * n + i, values[i] * scale);
    if (compute_v) vectors.store(batch.matrix(eigenvectors, index));
  });
}

void svd_cpu::impl(const TensorBase& A, bool full_matrices, bool compute_uv,
                   std::optional<std::string_view> /*driver*/, const TensorBase& U,
                   const TensorBase& S, const TensorBase& Vh) const {
  if (A.numel() == 0 && U.numel() == 0 && Vh.numel() == 0) return;
  const Batch batch(A);
  // A wide matrix is factorised as its transpose.
  const bool is_wide = A.size(-2) < A.size(-1);
  const int64_t m = A.size(is_wide ? -1 : -2);
  const int64_t n = S.size(-1);
  batch.run(m, [&]<class T>(int64_t index) {
    const Matrix given = batch.matrix(A, index);
    const WorkMatrix<T> a(m, n, is_wide ? given.transposed() : given);
    const double scale = normalise(a);
    check<LinAlgError>(!std::isnan(scale), "a matrix has an element that is NaN or infinite");
    const WorkMatrix<T> u(m, !compute_uv ? 0 : full_matrices ? m : n);
    const WorkMatrix<T> v(n, compute_uv ? n : 0);
    u.set_diagonal(1);
    v.set_diagonal(1);
    const Scratch<double> values(n);
    if (n > 0) Spectra<T>::singular(a, values.data(), u, v);
    for (int64_t i = 0; i < n; ++i) put(S, index * n + i, values[i] * scale);
    if (!compute_uv) return;
    (is_wide ? v : u).store(batch.matrix(U, index));
    (is_wide ? u : v).store(batch.matrix(Vh, index).transposed());
  });
}

}  // namespace at::inline mini::native
