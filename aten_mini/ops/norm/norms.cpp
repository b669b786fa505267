// The norms and similarities that are made of `linalg_vector_norm`.

#include <cmath>

#include <aten_mini/native/norm_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

using MaybeScalar = const std::optional<Scalar>&;

/// The two dimensions of the matrices, counted from the front.
std::pair<int64_t, int64_t> matrix_dims(const Tensor& self, IntArrayRef dim) {
  check(self.dim() >= 2, "A must have at least 2 dimensions, got shape ", self.sizes());
  check(self.is_floating_point(), "A must be floating, got ", self.dtype());
  check(dim.size() == 2, "dim must name 2 dimensions, got ", dim);
  dim_mask(dim, self.dim());
  return {wrap_dim(dim[0], self.dim()), wrap_dim(dim[1], self.dim())};
}

/// The singular values of each matrix lie along dim[0], and dim[1] has size 1.
Tensor singular_values(Backend backend, const Tensor& self, IntArrayRef dim,
                       std::optional<ScalarType> dtype) {
  check(!isReducedFloatingType(self.dtype()), "this norm needs float32 or float64, got ",
        self.dtype());
  check(!dtype || (isFloatingType(*dtype) && promote_types(self.dtype(), *dtype) == *dtype),
        "dtype must be a floating one that holds every ", self.dtype());
  const Tensor matrices =
      via::movedim(backend, via::to(backend, self, dtype.value_or(self.dtype())), dim, {-2, -1});
  const Tensor values = via::linalg_svdvals(backend, matrices);
  return via::movedim(backend, via::unsqueeze(backend, values, -1), {-2, -1}, dim);
}

void check_norm_dims(const Tensor& self, OptionalIntArrayRef dim, bool has_order) {
  if (dim) {
    check(dim->size() == 1 || dim->size() == 2, "dim must name 1 or 2 dimensions, got ", *dim);
  } else if (has_order) {
    check(self.dim() == 1 || self.dim() == 2,
          "with ord and without dim, A must have 1 or 2 dimensions, got shape ", self.sizes());
  }
}

}  // namespace

Tensor norm(Backend backend, const Tensor& self, MaybeScalar p, IntArrayRef dim, bool keepdim) {
  return via::linalg_vector_norm(backend, self, p.value_or(2), dim, keepdim);
}

Tensor norm(Backend backend, const Tensor& self, MaybeScalar p, IntArrayRef dim, bool keepdim,
            ScalarType dtype) {
  return via::linalg_vector_norm(backend, self, p.value_or(2), dim, keepdim, dtype);
}

Tensor& norm_out(Backend backend, const Tensor& self, MaybeScalar p, IntArrayRef dim, bool keepdim,
                 Tensor& out) {
  return via::linalg_vector_norm_out(backend, out, self, p.value_or(2), dim, keepdim);
}

Tensor& norm_out(Backend backend, const Tensor& self, MaybeScalar p, IntArrayRef dim, bool keepdim,
                 ScalarType dtype, Tensor& out) {
  return via::linalg_vector_norm_out(backend, out, self, p.value_or(2), dim, keepdim, dtype);
}

Tensor linalg_matrix_norm(Backend backend, const Tensor& self, const Scalar& ord, IntArrayRef dim,
                          bool keepdim, std::optional<ScalarType> dtype) {
  const auto [rows, columns] = matrix_dims(self, dim);
  const double size = std::abs(ord.toDouble());
  check(size == 1 || size == 2 || std::isinf(size),
        "ord must be 1, 2 or infinity, or the negative of one, got ", ord);
  const Tensor candidates =
      size == 2
          ? singular_values(backend, self, {rows, columns}, dtype)
          : via::linalg_vector_norm(backend, self, 1, size == 1 ? rows : columns, true, dtype);
  if (ord.toDouble() < 0) return via::amin(backend, candidates, dim, keepdim);
  // The largest of no magnitudes is 0.
  return candidates.numel() == 0 ? via::sum(backend, candidates, dim, keepdim)
                                 : via::amax(backend, candidates, dim, keepdim);
}

Tensor linalg_matrix_norm(Backend backend, const Tensor& self, std::string_view ord,
                          IntArrayRef dim, bool keepdim, std::optional<ScalarType> dtype) {
  const auto [rows, columns] = matrix_dims(self, dim);
  check(ord == "fro" || ord == "nuc", "ord must be a number, 'fro' or 'nuc', got '", ord, "'");
  if (ord == "fro") return via::linalg_vector_norm(backend, self, 2, dim, keepdim, dtype);
  return via::sum(backend, singular_values(backend, self, {rows, columns}, dtype), dim, keepdim);
}

Tensor linalg_norm(Backend backend, const Tensor& self, MaybeScalar ord, OptionalIntArrayRef dim,
                   bool keepdim, std::optional<ScalarType> dtype) {
  check_norm_dims(self, dim, ord.has_value());
  if (ord && (dim ? dim->size() == 2 : self.dim() == 2))
    return linalg_matrix_norm(backend, self, *ord, dim.value_or({0, 1}), keepdim, dtype);
  return via::linalg_vector_norm(backend, self, ord.value_or(2), dim, keepdim, dtype);
}

Tensor linalg_norm(Backend backend, const Tensor& self, std::string_view ord,
                   OptionalIntArrayRef dim, bool keepdim, std::optional<ScalarType> dtype) {
  check_norm_dims(self, dim, true);
  return linalg_matrix_norm(backend, self, ord, dim.value_or({0, 1}), keepdim, dtype);
}

Tensor dist(Backend backend, const Tensor& self, const Tensor& other, const Scalar& p) {
  return via::linalg_vector_norm(backend, via::sub(backend, self, other), p);
}

namespace {

/// What `renorm` multiplies each slice by.
Tensor shrinking_factors(Backend backend, const Tensor& self, const Scalar& p, int64_t dim,
                         const Scalar& maxnorm) {
  check(p.toDouble() > 0, "p must be positive, got ", p);
  check(maxnorm.toDouble() >= 0, "maxnorm cannot be negative, got ", maxnorm);
  check(self.dim() > 1, "self must have at least 2 dimensions, got shape ", self.sizes());
  DimVector others;
  for (int64_t d = 0; d < self.dim(); ++d) {
    if (d != wrap_dim(dim, self.dim())) others.push_back(d);
  }
  const Tensor norms =
      via::linalg_vector_norm(backend, self, p, others, true, compute_dtype(self.dtype()));
  Tensor factors = via::add(backend, norms, 1e-7);
  via::mul_(backend, via::reciprocal_(backend, factors), maxnorm);
  return via::where(backend, via::gt(backend, norms, maxnorm), factors, 1);
}

}  // namespace

Tensor renorm(Backend backend, const Tensor& self, const Scalar& p, int64_t dim,
              const Scalar& maxnorm) {
  const Tensor factors = shrinking_factors(backend, self, p, dim, maxnorm);
  return via::to(backend, via::mul(backend, self, factors), self.dtype());
}

Tensor& renorm_(Backend backend, Tensor& self, const Scalar& p, int64_t dim,
                const Scalar& maxnorm) {
  return via::mul_(backend, self, shrinking_factors(backend, self, p, dim, maxnorm));
}

Tensor pairwise_distance(Backend backend, const Tensor& x1, const Tensor& x2, double p, double eps,
                         bool keepdim) {
  const ScalarType dtype = floating_or_default(result_type(x1, x2));
  Tensor distances =
      via::to(backend, via::sub(backend, widened(backend, x1), x2), compute_dtype(dtype));
  via::add_(backend, distances, eps);
  return via::to(backend, via::linalg_vector_norm(backend, distances, p, -1, keepdim), dtype);
}

Tensor cosine_similarity(Backend backend, const Tensor& x1, const Tensor& x2, int64_t dim,
                         double eps) {
  const ScalarType dtype = result_type(x1, x2);
  check(isFloatingType(dtype), "x1 or x2 must be floating, got ", x1.dtype(), " and ", x2.dtype());
  check(eps >= 0, "eps cannot be negative, got ", eps);
  const DimVector shape = broadcast_shapes(x1.sizes(), x2.sizes());
  const int64_t d = wrap_dim(dim, static_cast<int64_t>(shape.size()));
  // Each side is scaled before the two meet, so that no product overflows, and only at its own
  // size.
  const auto unit = [&](const Tensor& x) {
    DimVector own(x.sizes());
    while (own.size() < shape.size()) own.insert(0, 1);
    if (!own.empty()) own[d] = shape[d];
    const Tensor wide = via::expand(backend, via::to(backend, x, compute_dtype(dtype)), own);
    Tensor norms = via::linalg_vector_norm(backend, wide, 2, d, true);
    return via::div(backend, wide, via::clamp_min_(backend, norms, eps));
  };
  return via::to(backend, via::sum(backend, via::mul(backend, unit(x1), unit(x2)), d), dtype);
}

}  // namespace at::inline mini::native
