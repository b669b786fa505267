// Solutions, inverses and products, and the forms that keep only some results of a factorisation.

#include <algorithm>
#include <limits>

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/native/linalg_functions.h>
#include <aten_mini/ops/derived_forms.h>
#include <aten_mini/ops/linalg/matrices.h>

namespace at::inline mini::native {
namespace {

using Pair = std::tuple<Tensor, Tensor>;
using Triple = std::tuple<Tensor, Tensor, Tensor>;

/// One identity, expanded.
Tensor identities_like(Backend backend, const Tensor& square) {
  return via::expand(backend, via::eye(backend, square.size(-1), square.options()), square.sizes());
}

/// The powers of `x` from 0 up, along a new last dimension.
Tensor powers(Backend backend, const Tensor& x, int64_t count) {
  check_dtype(x.dtype(), Dtypes::All);
  DimVector shape(x.sizes());
  shape.push_back(count);
  Tensor factors = via::new_empty(backend, x, shape);
  via::copy_(backend, factors, via::unsqueeze(backend, x, -1));
  Tensor first = via::slice(backend, factors, -1, 0, 1);
  via::fill_(backend, first, 1);
  return via::cumprod(backend, factors, -1);
}

}  // namespace

bool holds_vectors(const TensorBase& sides, const TensorBase& matrices) {
  return sides.dim() == 1 ||
         (matrices.dim() > 0 && sides.sizes() == matrices.sizes().slice(0, matrices.dim() - 1));
}

Pair linalg_lu_factor(Backend backend, const Tensor& A, bool pivot) {
  const auto [factors, pivots, info] =
      via::linalg_lu_factor_ex(backend, A, pivot, /*check_errors=*/true);
  return {factors, pivots};
}

Triple lu_unpack(Backend backend, const Tensor& LU_data, const Tensor& LU_pivots, bool unpack_data,
                 bool unpack_pivots) {
  check_matrices(LU_data, "LU_data");
  check_dtype(LU_data.dtype(), Dtypes::All);
  const auto nothing = [&] { return via::empty(backend, {0}, LU_data.options()); };
  const Tensor permutation =
      unpack_pivots ? via::_lu_permutation(backend, LU_data, LU_pivots) : nothing();
  if (!unpack_data) return {permutation, nothing(), nothing()};
  const int64_t steps = std::min(LU_data.size(-2), LU_data.size(-1));
  const Tensor lower = via::tril(backend, via::slice(backend, LU_data, -1, 0, steps));
  Tensor diagonal = via::diagonal(backend, lower, 0, -2, -1);
  via::fill_(backend, diagonal, 1);
  return {permutation, lower, via::triu(backend, via::slice(backend, LU_data, -2, 0, steps))};
}

Triple linalg_lu(Backend backend, const Tensor& A, bool pivot) {
  const auto [factors, pivots, info] = via::linalg_lu_factor_ex(backend, A, pivot);
  return via::lu_unpack(backend, factors, pivots);
}

std::tuple<Tensor, Tensor, Tensor, Tensor> _linalg_solve_ex(Backend backend, const Tensor& A,
                                                            const Tensor& B, bool left,
                                                            bool check_errors) {
  check_square(A, "A");
  const bool are_vectors = holds_vectors(B, A);
  check(left || !are_vectors, "B must be a matrix if left is False, got shape ", B.sizes());
  const auto [factors, pivots, info] =
      via::linalg_lu_factor_ex(backend, A, /*pivot=*/true, check_errors);
  const Tensor solution = via::linalg_lu_solve(
      backend, factors, pivots, are_vectors ? via::unsqueeze(backend, B, -1) : B, left);
  return {are_vectors ? via::squeeze(backend, solution, -1) : solution, factors, pivots, info};
}

Pair linalg_solve_ex(Backend backend, const Tensor& A, const Tensor& B, bool left,
                     bool check_errors) {
  const auto [solution, factors, pivots, info] =
      via::_linalg_solve_ex(backend, A, B, left, check_errors);
  return {solution, info};
}

Tensor linalg_solve(Backend backend, const Tensor& A, const Tensor& B, bool left) {
  return std::get<0>(via::_linalg_solve_ex(backend, A, B, left, /*check_errors=*/true));
}

Tensor linalg_tensorsolve(Backend backend, const Tensor& self, const Tensor& other,
                          OptionalIntArrayRef dims) {
  DimVector last;
  for (size_t i = dims ? dims->size() : 0; i > 0; --i) last.push_back(-static_cast<int64_t>(i));
  const Tensor moved = dims ? via::movedim(backend, self, *dims, last) : self;
  const IntArrayRef shape = moved.sizes().slice(std::min(other.dim(), moved.dim()));
  const int64_t count = other.numel();
  check(checked_numel(shape) == count && moved.numel() == checked_mul(count, count),
        "self must have as many unknowns as equations, ", count, ", got shape ", moved.sizes());
  return via::reshape(backend,
                      via::linalg_solve(backend, via::reshape(backend, moved, {count, count}),
                                        via::reshape(backend, other, count)),
                      shape);
}

Tensor linalg_inv(Backend backend, const Tensor& A) {
  return std::get<0>(via::linalg_inv_ex(backend, A, /*check_errors=*/true));
}

Tensor linalg_tensorinv(Backend backend, const Tensor& self, int64_t ind) {
  check(ind > 0 && ind <= self.dim(), "ind must be from 1 to ", self.dim(), ", got ", ind);
  DimVector shape(self.sizes().slice(ind));
  const int64_t count = checked_numel(shape);
  check(checked_numel(self.sizes().slice(0, ind)) == count, "the first ", ind,
        " dimensions must have as many elements as the rest, got shape ", self.sizes());
  shape.append(self.sizes().slice(0, ind));
  return via::reshape(backend,
                      via::linalg_inv(backend, via::reshape(backend, self, {count, count})), shape);
}

Tensor linalg_det(Backend backend, const Tensor& A) {
  return std::get<0>(via::_linalg_det(backend, A));
}

Pair linalg_slogdet(Backend backend, const Tensor& A) {
  const auto [sign, magnitude, factors, pivots] = via::_linalg_slogdet(backend, A);
  return {sign, magnitude};
}

Tensor logdet(Backend backend, const Tensor& self) {
  const auto [sign, magnitude] = linalg_slogdet(backend, self);
  return via::masked_fill(backend, magnitude, via::lt(backend, sign, 0),
                          std::numeric_limits<double>::quiet_NaN());
}

Pair triangular_solve(Backend backend, const Tensor& self, const Tensor& A, bool upper,
                      bool transpose, bool unitriangular) {
  check_square(A, "A");
  const Tensor solution =
      via::linalg_solve_triangular(backend, transpose ? via::mT(backend, A) : A, self,
                                   upper != transpose, /*left=*/true, unitriangular);
  DimVector shape(solution.sizes());
  shape.back() = A.size(-1);
  return {solution, via::clone(backend, via::expand(backend, A, shape))};
}

std::tuple<Tensor&, Tensor&> triangular_solve_out(Backend backend, const Tensor& self,
                                                  const Tensor& A, bool upper, bool transpose,
                                                  bool unitriangular, Tensor& X, Tensor& M) {
  return detail::copy_into("triangular_solve", backend,
                           triangular_solve(backend, self, A, upper, transpose, unitriangular),
                           std::tie(X, M));
}

Tensor linalg_cholesky(Backend backend, const Tensor& self, bool upper) {
  return std::get<0>(via::linalg_cholesky_ex(backend, self, upper, /*check_errors=*/true));
}

Tensor cholesky_solve(Backend backend, const Tensor& self, const Tensor& input2, bool upper) {
  check_square(input2, "input2");
  const Tensor lower = upper ? via::mT(backend, input2) : input2;
  const Tensor halfway = via::linalg_solve_triangular(backend, lower, self, /*upper=*/false);
  return via::linalg_solve_triangular(backend, via::mT(backend, lower), halfway, /*upper=*/true);
}

Tensor cholesky_inverse(Backend backend, const Tensor& self, bool upper) {
  check_square(self, "self");
  Tensor result = via::cholesky_solve(backend, identities_like(backend, self), self, upper);
  via::_check_info(
      backend, via::any(backend, via::eq(backend, via::diagonal(backend, self, 0, -2, -1), 0), -1),
      "has a zero on its diagonal");
  return result;
}

void _linalg_check_errors(Backend backend, const Tensor& info, std::string_view api_name,
                          bool /*is_matrix*/) {
  via::_check_info(backend, info, str("is unfit for ", api_name));
}

Pair qr(Backend backend, const Tensor& self, bool some) {
  return via::linalg_qr(backend, self, some ? "reduced" : "complete");
}

Tensor ormqr(Backend backend, const Tensor& self, const Tensor& input2, const Tensor& input3,
             bool left, bool transpose) {
  check_matrices(self, "self");
  check_matrices(input3, "input3");
  check(batch_sizes(input3) == batch_sizes(self),
        "self and input3 must have the same batch, got shapes ", self.sizes(), " and ",
        input3.sizes());
  const Tensor square = via::constant_pad_nd(backend, self, {0, self.size(-2) - self.size(-1)});
  const Tensor q = via::linalg_householder_product(backend, square, input2);
  check(input2.size(-1) <= self.size(-1),
        "input2 can have at most an entry for each column of shape ", self.sizes(), ", got shape ",
        input2.sizes());
  const Tensor factor = transpose ? via::mT(backend, q) : q;
  return left ? via::matmul(backend, factor, input3) : via::matmul(backend, input3, factor);
}

Tensor linalg_eigvalsh(Backend backend, const Tensor& self, std::string_view UPLO) {
  return std::get<0>(via::_linalg_eigh(backend, self, UPLO, /*compute_v=*/false));
}

Tensor linalg_svdvals(Backend backend, const Tensor& A, std::optional<std::string_view> driver) {
  return std::get<1>(
      via::_linalg_svd(backend, A, /*full_matrices=*/false, /*compute_uv=*/false, driver));
}

Triple svd(Backend backend, const Tensor& self, bool some, bool compute_uv) {
  const auto [u, values, vh] = via::_linalg_svd(backend, self, !some, compute_uv);
  if (compute_uv) return {u, values, via::mT(backend, vh)};
  const auto zeros = [&](int64_t side) {
    DimVector shape(batch_sizes(self));
    shape.append({side, side});
    return via::zeros(backend, shape, self.options());
  };
  return {zeros(self.size(-2)), values, zeros(self.size(-1))};
}

Tensor linalg_matrix_power(Backend backend, const Tensor& self, int64_t n) {
  check_square(self, "A");
  if (n == 0 || n == 1)
    return via::clone(backend, n == 0 ? identities_like(backend, self) : self,
                      MemoryFormat::Contiguous);
  if (n > 2 && isReducedFloatingType(self.dtype())) {
    return via::to(backend, linalg_matrix_power(backend, via::to(backend, self, kFloat), n),
                   self.dtype());
  }
  Tensor square = n < 0 ? via::linalg_inv(backend, self) : self;
  Tensor result;
  for (uint64_t bits = n < 0 ? 0 - static_cast<uint64_t>(n) : n;;
       square = via::matmul(backend, square, square)) {
    if (bits % 2 != 0) result = result.defined() ? via::matmul(backend, result, square) : square;
    bits /= 2;
    if (bits == 0) return result;
  }
}

Tensor linalg_vander(Backend backend, const Tensor& x, std::optional<int64_t> N) {
  check(x.dtype() != kBool && !isReducedFloatingType(x.dtype()),
        "x must be of integers, float32 or float64, got ", x.dtype());
  const Tensor vectors = x.dim() == 0 ? via::unsqueeze(backend, x, 0) : x;
  const int64_t count = N.value_or(vectors.size(-1));
  check(count > 1, "N must be above 1, got ", count);
  return powers(backend, vectors, count);
}

Tensor vander(Backend backend, const Tensor& x, std::optional<int64_t> N, bool increasing) {
  check(x.dim() == 1, "x must have 1 dimension, got shape ", x.sizes());
  check(N.value_or(0) >= 0, "N cannot be negative, got ", N.value_or(0));
  const Tensor result = powers(backend, x, N.value_or(x.size(0)));
  return increasing ? result : via::flip(backend, result, 1);
}

}  // namespace at::inline mini::native
