// What singular values tell: ranks, pseudo-inverses, least squares and condition numbers.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/native/linalg_functions.h>
#include <aten_mini/ops/linalg/matrices.h>

namespace at::inline mini::native {
namespace {

using MaybeTensor = const std::optional<Tensor>&;

std::optional<Tensor> as_tensor(Backend backend, std::optional<double> number,
                                const Tensor& model) {
  if (!number) return {};
  return via::scalar_tensor(backend, *number, model.options().dtype(kDouble));
}

/// Which of the singular values or eigenvalues of `matrices` count as other than 0.
Tensor are_significant(Backend backend, const Tensor& values, const Tensor& matrices,
                       MaybeTensor atol, MaybeTensor rtol) {
  const bool has_atol = atol && atol->defined();
  const bool has_rtol = rtol && rtol->defined();
  const Tensor sizes = via::abs(backend, values);
  if (values.size(-1) == 0) return via::gt(backend, sizes, 0);
  const double rounding = (values.dtype() == kDouble ? DBL_EPSILON : FLT_EPSILON) *
                          static_cast<double>(std::max(matrices.size(-2), matrices.size(-1)));
  const Tensor largest = via::amax(backend, sizes, -1);
  Tensor bound =
      has_rtol ? via::mul(backend, largest, *rtol) : via::mul(backend, largest, rounding);
  if (has_atol) {
    // An absolute tolerance takes the place of the default relative one.
    bound = has_rtol ? via::maximum(backend, bound, *atol)
                     : via::where(backend, via::gt(backend, *atol, 0), *atol, bound);
  }
  return via::gt(backend, sizes, via::unsqueeze(backend, bound, -1));
}

/// The reciprocals of the significant values, as a row that scales columns.
Tensor inverted(Backend backend, const Tensor& values, const Tensor& is_significant) {
  return via::unsqueeze(
      backend, via::where(backend, is_significant, via::reciprocal(backend, values), 0), -2);
}

Tensor zero_each(Backend backend, const Tensor& matrices) {
  check_dtype(matrices.dtype(), Dtypes::All);
  return via::zeros(backend, batch_sizes(matrices), matrices.options());
}

/// The norm of each matrix times that of its inverse, or infinity if it has none.
template <class F>
Tensor condition_by(Backend backend, const Tensor& self, F norm) {
  check_square(self, "A");
  if (self.numel() == 0) return zero_each(backend, self);
  const auto [inverse, info] = via::linalg_inv_ex(backend, self);
  const Tensor is_singular = via::ne(backend, info, 0);
  const Tensor finite = via::masked_fill(
      backend, inverse, via::unsqueeze(backend, via::unsqueeze(backend, is_singular, -1), -1), 0);
  return via::masked_fill(backend, via::mul(backend, norm(self), norm(finite)), is_singular,
                          HUGE_VAL);
}

}  // namespace

Tensor linalg_pinv(Backend backend, const Tensor& self, MaybeTensor atol, MaybeTensor rtol,
                   bool hermitian) {
  Tensor left, values, right;
  if (hermitian) {
    std::tie(values, left) = via::_linalg_eigh(backend, self);
    right = left;
  } else {
    std::tie(left, values, right) = via::_linalg_svd(backend, self);
    right = via::mT(backend, right);
  }
  const Tensor scales =
      inverted(backend, values, are_significant(backend, values, self, atol, rtol));
  return via::matmul(backend, via::mul(backend, right, scales), via::mT(backend, left));
}

Tensor linalg_pinv(Backend backend, const Tensor& self, std::optional<double> atol,
                   std::optional<double> rtol, bool hermitian) {
  return linalg_pinv(backend, self, as_tensor(backend, atol, self), as_tensor(backend, rtol, self),
                     hermitian);
}

Tensor linalg_matrix_rank(Backend backend, const Tensor& input, MaybeTensor atol, MaybeTensor rtol,
                          bool hermitian) {
  const Tensor values =
      hermitian ? linalg_eigvalsh(backend, input, "L") : linalg_svdvals(backend, input, {});
  return via::sum(backend, are_significant(backend, values, input, atol, rtol), -1);
}

Tensor linalg_matrix_rank(Backend backend, const Tensor& self, std::optional<double> atol,
                          std::optional<double> rtol, bool hermitian) {
  return linalg_matrix_rank(backend, self, as_tensor(backend, atol, self),
                            as_tensor(backend, rtol, self), hermitian);
}

Tensor linalg_matrix_rank(Backend backend, const Tensor& input, const Tensor& tol, bool hermitian) {
  return linalg_matrix_rank(backend, input, tol, as_tensor(backend, 0, input), hermitian);
}

Tensor linalg_cond(Backend backend, const Tensor& self, const std::optional<Scalar>& p) {
  check_matrices(self, "A");
  const double order = p.value_or(2).toDouble();
  check(std::abs(order) == 1 || std::abs(order) == 2 || std::isinf(order),
        "p must be 1, 2 or infinity of either sign, 'fro' or 'nuc', got ", order);
  if (self.numel() == 0) return zero_each(backend, self);
  if (std::abs(order) == 2) {
    const Tensor values = linalg_svdvals(backend, self, {});
    return via::div(backend, via::select(backend, values, -1, order > 0 ? 0 : -1),
                    via::select(backend, values, -1, order > 0 ? -1 : 0));
  }
  return condition_by(backend, self, [&](const Tensor& matrices) {
    const Tensor sums = via::sum(backend, via::abs(backend, matrices), std::isinf(order) ? -1 : -2);
    return order > 0 ? via::amax(backend, sums, -1) : via::amin(backend, sums, -1);
  });
}

Tensor linalg_cond(Backend backend, const Tensor& self, std::string_view p) {
  check(p == "fro" || p == "nuc", "p must be a number, 'fro' or 'nuc', got '", p, "'");
  return condition_by(backend, self, [&](const Tensor& matrices) {
    return p == "fro" ? via::linalg_vector_norm(backend, matrices, 2, {-2, -1})
                      : via::sum(backend, linalg_svdvals(backend, matrices, {}), -1);
  });
}

/// Every driver gives the solution of least norm. They differ in which other results they fill.
std::tuple<Tensor, Tensor, Tensor, Tensor> linalg_lstsq(Backend backend, const Tensor& self,
                                                        const Tensor& b,
                                                        std::optional<double> rcond,
                                                        std::optional<std::string_view> driver) {
  check_matrices(self, "A");
  const std::string_view name = driver.value_or("gelsy");
  check(name == "gels" || name == "gelsy" || name == "gelsd" || name == "gelss",
        "driver must be 'gels', 'gelsy', 'gelsd' or 'gelss', got '", name, "'");
  check(b.dim() == self.dim() || b.dim() + 1 == self.dim(),
        "b must have as many dimensions as A, or one fewer, got shapes ", self.sizes(), " and ",
        b.sizes());
  const bool are_vectors = holds_vectors(b, self);
  const Tensor sides = are_vectors ? via::unsqueeze(backend, b, -1) : b;
  check(sides.size(-2) == self.size(-2), "b must have ", self.size(-2), " rows, got shape ",
        b.sizes());

  const auto [u, values, vh] = via::_linalg_svd(backend, self);
  const double cutoff = name == "gels" ? 0 : rcond.value_or(-1);
  const Tensor is_significant = are_significant(
      backend, values, self, {}, cutoff < 0 ? std::nullopt : as_tensor(backend, cutoff, self));
  const Tensor scaled =
      via::mul(backend, via::mT(backend, vh), inverted(backend, values, is_significant));
  const Tensor solution =
      via::matmul(backend, scaled, via::matmul(backend, via::mT(backend, u), sides));
  const auto nothing = [&](ScalarType dtype) {
    return via::empty(backend, {0}, self.options().dtype(dtype));
  };
  const Tensor residuals =
      name == "gelsy" || self.size(-2) <= self.size(-1)
          ? nothing(self.dtype())
          : via::sum(backend,
                     via::pow(backend,
                              via::sub(backend, via::matmul(backend, self, solution), sides), 2),
                     -2);
  return {are_vectors ? via::squeeze(backend, solution, -1) : solution, residuals,
          name == "gels" ? nothing(kLong) : via::sum(backend, is_significant, -1),
          name == "gelsd" || name == "gelss" ? values : nothing(self.dtype())};
}

}  // namespace at::inline mini::native
