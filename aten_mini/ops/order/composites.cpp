#include <aten_mini/native/order_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/ops/order/order.h>

namespace at::inline mini::native {
namespace {

using Distinct = std::tuple<Tensor, Tensor, Tensor>;

Tensor median_of_all(Backend backend, const Tensor& self, bool skips_nan) {
  if (self.numel() == 0) {
    Tensor nan = via::new_full(backend, self, {}, __builtin_nan(""), kFloat);
    return via::to(backend, nan, self.dtype());
  }
  const Tensor line = flattened(backend, self);
  return std::get<0>(skips_nan ? via::nanmedian(backend, line, 0) : via::median(backend, line, 0));
}

Tensor find_quantiles(Backend backend, const Tensor& self, const Tensor& q,
                      std::optional<int64_t> dim, bool keepdim, std::string_view interpolation,
                      bool skips_nan) {
  const Tensor lines = dim && self.dim() > 0 ? self : flattened(backend, self);
  const Tensor found =
      via::_quantiles(backend, lines, q, dim.value_or(0), interpolation, skips_nan);
  const uint64_t dims = dim ? dim_mask(*dim, self.dim()) : ~uint64_t{0};
  DimVector shape(q.sizes());
  shape.append(reduced_shape(self.sizes(), dims, keepdim));
  const Tensor in_front = via::movedim(backend, found, dim.value_or(0), 0);
  return via::view(backend, via::contiguous(backend, in_front), shape);
}

Tensor as_share(Backend backend, double q, const Tensor& self) {
  check_share(q);
  return via::new_full(backend, self, {}, q);
}

}  // namespace

Tensor argsort(Backend backend, const Tensor& self, bool stable, int64_t dim, bool descending) {
  return std::get<1>(via::sort(backend, self, std::optional(stable), dim, descending));
}

Tensor msort(Backend backend, const Tensor& self) {
  return std::get<0>(via::sort(backend, self, int64_t{0}));
}

Tensor median(Backend backend, const Tensor& self) { return median_of_all(backend, self, false); }

Tensor nanmedian(Backend backend, const Tensor& self) { return median_of_all(backend, self, true); }

Tensor quantile(Backend backend, const Tensor& self, const Tensor& q, std::optional<int64_t> dim,
                bool keepdim, std::string_view interpolation) {
  return find_quantiles(backend, self, q, dim, keepdim, interpolation, false);
}

Tensor quantile(Backend backend, const Tensor& self, double q, std::optional<int64_t> dim,
                bool keepdim, std::string_view interpolation) {
  return quantile(backend, self, as_share(backend, q, self), dim, keepdim, interpolation);
}

Tensor nanquantile(Backend backend, const Tensor& self, const Tensor& q, std::optional<int64_t> dim,
                   bool keepdim, std::string_view interpolation) {
  return find_quantiles(backend, self, q, dim, keepdim, interpolation, true);
}

Tensor nanquantile(Backend backend, const Tensor& self, double q, std::optional<int64_t> dim,
                   bool keepdim, std::string_view interpolation) {
  return nanquantile(backend, self, as_share(backend, q, self), dim, keepdim, interpolation);
}

Tensor bincount_meta(const Tensor& /*self*/, const std::optional<Tensor>& /*weights*/,
                     int64_t /*minlength*/) {
  fail_without_values();
}

Distinct unique_meta(const Tensor& /*self*/, bool /*sorted*/, bool /*return_inverse*/,
                     bool /*return_counts*/) {
  fail_without_values();
}

Distinct unique_dim_meta(const Tensor& /*self*/, int64_t /*dim*/, bool /*sorted*/,
                         bool /*return_inverse*/, bool /*return_counts*/) {
  fail_without_values();
}

Distinct unique_consecutive_meta(const Tensor& /*self*/, bool /*return_inverse*/,
                                 bool /*return_counts*/, std::optional<int64_t> /*dim*/) {
  fail_without_values();
}

}  // namespace at::inline mini::native
