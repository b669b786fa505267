// The reductions that are made of simpler ones.

#include <aten_mini/native/reduce_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// Each interval along `dim` has the sum of its two samples.
Tensor neighbour_sums(Backend backend, const Tensor& y, int64_t dim) {
  const Tensor wide = widened(backend, y);
  return via::add(backend, via::slice(backend, wide, dim, 0, -1),
                  via::slice(backend, wide, dim, 1));
}

/// Counted from the end, since the places may have more dimensions than the samples.
int64_t dim_to_integrate(const Tensor& y, int64_t dim) {
  y.size(dim);
  check(y.dtype() != kBool, "y cannot be bool");
  return wrap_dim(dim, y.dim()) - y.dim();
}

/// Twice the area of each trapezoid, for samples `y` at the places `x`.
Tensor double_areas(Backend backend, const Tensor& y, const Tensor& x, int64_t dim) {
  check(x.dtype() != kBool, "x cannot be bool");
  DimVector shape(x.sizes());
  if (x.dim() == 1) {
    check(x.size(0) == y.size(dim), "x must have a place for each of the ", y.size(dim),
          " samples, got ", x.size(0));
    shape.resize(static_cast<size_t>(-dim), 1);
  }
  while (shape.size() < y.sizes().size()) shape.insert(0, 1);
  const Tensor places = via::view(backend, widened(backend, x), shape);
  const Tensor widths = via::sub(backend, via::slice(backend, places, dim, 1),
                                 via::slice(backend, places, dim, 0, -1));
  return via::mul(backend, neighbour_sums(backend, y, dim), widths);
}

/// `totals` times `factor`, in the floating dtype for operands of `dtype`.
Tensor scaled_totals(Backend backend, Tensor totals, double factor, ScalarType dtype) {
  totals = via::to(backend, totals, floating_or_default(totals.dtype()));
  return via::to(backend, via::mul_(backend, totals, factor), floating_or_default(dtype));
}

void check_weights(Backend backend, const Tensor& weights, int64_t count, const char* name) {
  check(weights.dim() <= 1 && weights.numel() == count, name,
        " must hold one weight for each of the ", count, " observations, got shape ",
        weights.sizes());
  check(!has_values(backend, weights) ||
            !via::is_nonzero(backend, via::any(backend, via::lt(backend, weights, 0))),
        name, " cannot be negative");
}

}  // namespace

std::tuple<Tensor, Tensor> std_mean(Backend backend, const Tensor& self, OptionalIntArrayRef dim,
                                    const std::optional<Scalar>& correction, bool keepdim) {
  return {via::std(backend, self, dim, correction, keepdim),
          via::mean(backend, self, dim, keepdim)};
}

std::tuple<Tensor, Tensor> aminmax(Backend backend, const Tensor& self, std::optional<int64_t> dim,
                                   bool keepdim) {
  const IntArrayRef dims = dim ? IntArrayRef(*dim) : IntArrayRef();
  return {via::amin(backend, self, dims, keepdim), via::amax(backend, self, dims, keepdim)};
}

std::tuple<Tensor&, Tensor&> aminmax_out(Backend backend, const Tensor& self,
                                         std::optional<int64_t> dim, bool keepdim, Tensor& min,
                                         Tensor& max) {
  return detail::copy_into("aminmax", backend, aminmax(backend, self, dim, keepdim),
                           std::tie(min, max));
}

Tensor count_nonzero(Backend backend, const Tensor& self, IntArrayRef dim) {
  const Tensor flags = via::to(backend, self, kBool);
  // Narrow totals are quicker.
  const ScalarType dtype = self.numel() <= INT32_MAX ? kInt : kLong;
  return via::to(backend, via::sum(backend, flags, dim, false, dtype), kLong);
}

Tensor count_nonzero(Backend backend, const Tensor& self, std::optional<int64_t> dim) {
  return count_nonzero(backend, self, dim ? IntArrayRef(*dim) : IntArrayRef());
}

Tensor nanmean(Backend backend, const Tensor& self, OptionalIntArrayRef dim, bool keepdim,
               std::optional<ScalarType> dtype) {
  const ScalarType result = dtype.value_or(self.dtype());
  check_dtype(self.dtype(), Dtypes::Floating);
  check_dtype(result, Dtypes::Floating);
  Tensor total =
      via::nansum(backend, via::to(backend, self, result), dim, keepdim, compute_dtype(result));
  const Tensor counts = via::sum(backend, via::eq(backend, self, self), dim, keepdim,
                                 self.numel() <= INT32_MAX ? kInt : kLong);
  return via::to(backend, via::div_(backend, total, counts), result);
}

Tensor& nanmean_out(Backend backend, const Tensor& self, OptionalIntArrayRef dim, bool keepdim,
                    std::optional<ScalarType> dtype, Tensor& out) {
  return detail::copy_into("nanmean", backend,
                           nanmean(backend, self, dim, keepdim, dtype.value_or(out.dtype())), out);
}

Tensor trace(Backend backend, const Tensor& self) {
  check(self.dim() == 2, "self must be a matrix, got shape ", self.sizes());
  return via::sum(backend, via::diagonal(backend, self));
}

Tensor sum_to_size(Backend backend, const Tensor& self, IntArrayRef size) {
  check(is_expandable_to(size, self.sizes()), "size must broadcast to the shape of self, ",
        self.sizes(), ", got ", size);
  if (size.empty()) return via::sum(backend, self);
  const int64_t added = self.dim() - static_cast<int64_t>(size.size());
  DimVector dims;
  for (int64_t d = 0; d < self.dim(); ++d) {
    if (d < added || size[d - added] != self.size(d)) dims.push_back(d);
  }
  return dims.empty() ? self : via::view(backend, via::sum(backend, self, dims, true), size);
}

Tensor trapezoid(Backend backend, const Tensor& y, const Tensor& x, int64_t dim) {
  const int64_t d = dim_to_integrate(y, dim);
  if (y.size(d) == 0) return via::sum(backend, y, d, false, y.dtype());
  return scaled_totals(backend, via::sum(backend, double_areas(backend, y, x, d), d), 0.5,
                       promote_types(y.dtype(), x.dtype()));
}

Tensor trapezoid(Backend backend, const Tensor& y, const Scalar& dx, int64_t dim) {
  const int64_t d = dim_to_integrate(y, dim);
  check(!dx.isBoolean(), "dx cannot be a bool");
  if (y.size(d) == 0) return via::sum(backend, y, d, false, y.dtype());
  // Each sample counts fully, but for the two at the ends.
  const ScalarType dtype = floating_or_default(y.dtype());
  const ScalarType wide = compute_dtype(dtype);
  Tensor total =
      via::to(backend, via::sum(backend, y, d, false, y.is_floating_point() ? wide : kLong), wide);
  for (const int64_t end : {0, -1})
    via::add_(backend, total, via::select(backend, y, d, end), -0.5);
  return via::to(backend, via::mul_(backend, total, dx), dtype);
}

Tensor cumulative_trapezoid(Backend backend, const Tensor& y, const Tensor& x, int64_t dim) {
  const int64_t d = dim_to_integrate(y, dim);
  return scaled_totals(backend, via::cumsum(backend, double_areas(backend, y, x, d), d), 0.5,
                       promote_types(y.dtype(), x.dtype()));
}

Tensor cumulative_trapezoid(Backend backend, const Tensor& y, const Scalar& dx, int64_t dim) {
  const int64_t d = dim_to_integrate(y, dim);
  check(!dx.isBoolean(), "dx cannot be a bool");
  return scaled_totals(backend, via::cumsum(backend, neighbour_sums(backend, y, d), d),
                       dx.toDouble() / 2, y.dtype());
}

Tensor cov(Backend backend, const Tensor& self, int64_t correction,
           const std::optional<Tensor>& fweights, const std::optional<Tensor>& aweights) {
  check(self.dim() <= 2, "self must have at most 2 dimensions, got shape ", self.sizes());
  check(self.dtype() != kBool, "self cannot be bool");
  const ScalarType dtype = floating_or_default(
      is_given(aweights) ? promote_types(self.dtype(), aweights->dtype()) : self.dtype());
  const Tensor x = via::to(backend, with_least_rank(backend, self, 2), compute_dtype(dtype));
  const int64_t count = x.size(1);
  Tensor weights;
  if (is_given(fweights)) {
    check(isIntegralType(fweights->dtype(), false), "fweights must be integers, got ",
          fweights->dtype());
    check_weights(backend, *fweights, count, "fweights");
    weights = *fweights;
  }
  const auto weighted = [&](const Tensor& t) {
    return weights.defined() ? via::mul(backend, t, weights) : t;
  };
  if (is_given(aweights)) {
    check(aweights->is_floating_point(), "aweights must be floating, got ", aweights->dtype());
    check_weights(backend, *aweights, count, "aweights");
    weights = weighted(widened(backend, *aweights));
  }
  const Tensor total =
      weights.defined() ? via::sum(backend, weights) : via::new_full(backend, x, {}, count);
  check(!weights.defined() || !has_values(backend, total) || via::is_nonzero(backend, total),
        "the weights cannot add up to 0");
  Tensor freedom = via::sub(backend, via::to(backend, total, kDouble), correction);
  if (is_given(aweights)) {
    // The difference may be tiny beside its terms.
    const Tensor wide = via::to(backend, weights, kDouble);
    const Tensor sum = via::sum(backend, wide);
    const Tensor squares = via::sum(backend, via::mul(backend, wide, *aweights));
    freedom = via::sub(backend, sum, via::div(backend, squares, sum), correction);
  }
  via::clamp_min_(backend, freedom, 0);
  const Tensor centred =
      via::sub(backend, x, via::div(backend, via::sum(backend, weighted(x), 1, true), total));
  Tensor products = via::mm(backend, centred, via::t(backend, weighted(centred)));
  return via::to(backend, via::squeeze(backend, via::div_(backend, products, freedom)), dtype);
}

Tensor corrcoef(Backend backend, const Tensor& self) {
  Tensor result = cov(backend, widened(backend, self), 1, std::nullopt, std::nullopt);
  const ScalarType dtype = floating_or_default(self.dtype());
  if (result.dim() == 0) return via::to(backend, via::div(backend, result, result), dtype);
  const Tensor deviations = via::sqrt(backend, via::diagonal(backend, result));
  via::div_(backend, result, via::view(backend, deviations, {deviations.numel(), 1}));
  via::div_(backend, result, deviations);
  return via::to(backend, via::clamp_(backend, result, -1, 1), dtype);
}

}  // namespace at::inline mini::native
