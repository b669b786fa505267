#include <aten_mini/ViaFunctions.h>
#include <aten_mini/native/compare_functions.h>

namespace at::inline mini::native {
namespace {

bool holds_everywhere(Backend backend, const Tensor& condition) {
  return via::_local_scalar_dense(backend, via::all(backend, condition)).toBool();
}

}  // namespace

bool equal(Backend backend, const Tensor& self, const Tensor& other) {
  return self.sizes() == other.sizes() && holds_everywhere(backend, via::eq(backend, self, other));
}

Tensor isclose(Backend backend, const Tensor& self, const Tensor& other, double rtol, double atol,
               bool equal_nan) {
  check(self.dtype() == other.dtype(), "the dtypes must agree, got ", self.dtype(), " and ",
        other.dtype());
  check(rtol >= 0 && atol >= 0, "rtol and atol must not be negative, got ", rtol, " and ", atol);
  Tensor close = via::eq(backend, self, other);
  const auto add_where_both = [&](const Tensor& a, const Tensor& b) {
    via::bitwise_or_(backend, close, via::bitwise_and(backend, a, b));
  };
  if (equal_nan) add_where_both(via::isnan(backend, self), via::isnan(backend, other));
  if (rtol == 0 && atol == 0) return close;

  const ScalarType dtype = isIntegralType(self.dtype(), true) ? kDouble : self.dtype();
  const Tensor reference = via::to(backend, other, dtype);
  const Tensor distance =
      via::abs(backend, via::sub(backend, via::to(backend, self, dtype), reference));
  Tensor bound = via::abs(backend, via::mul(backend, reference, rtol));
  via::add_(backend, bound, atol);
  add_where_both(via::isfinite(backend, distance), via::le(backend, distance, bound));
  return close;
}

bool allclose(Backend backend, const Tensor& self, const Tensor& other, double rtol, double atol,
              bool equal_nan) {
  return holds_everywhere(backend, via::isclose(backend, self, other, rtol, atol, equal_nan));
}

Tensor isreal(Backend backend, const Tensor& self) {
  return self.is_complex() ? via::eq(backend, via::imag(backend, self), 0)
                           : via::ones_like(backend, self, kBool);
}

Tensor _is_all_true(Backend backend, const Tensor& self) {
  check(self.dtype() == kBool, "self must have dtype bool, got ", self.dtype());
  return via::all(backend, self);
}

}  // namespace at::inline mini::native
