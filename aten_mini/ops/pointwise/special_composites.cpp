#include <aten_mini/native/binary_functions.h>
#include <aten_mini/native/special_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// Only then can the power of two be out of range where the product is not.
bool scales_exactly(const Tensor& self, const Tensor& other) {
  return self.is_floating_point() && !other.is_floating_point();
}

/// Worked out before broadcasting, since there are often few.
Tensor powers_of_two(Backend backend, const Tensor& self, const Tensor& other) {
  return via::exp2(backend, via::to(backend, other, floating_or_default(result_type(self, other))));
}

}  // namespace

Tensor ldexp(Backend backend, const Tensor& self, const Tensor& other) {
  if (scales_exactly(self, other)) return via::_ldexp(backend, self, other);
  return via::mul(backend, self, powers_of_two(backend, self, other));
}

Tensor& ldexp_out(Backend backend, const Tensor& self, const Tensor& other, Tensor& out) {
  if (scales_exactly(self, other)) return via::_ldexp_out(backend, out, self, other);
  return via::mul_out(backend, out, self, powers_of_two(backend, self, other));
}

Tensor& ldexp_(Backend backend, Tensor& self, const Tensor& other) {
  if (scales_exactly(self, other)) return via::_ldexp_(backend, self, other);
  return via::mul_(backend, self, powers_of_two(backend, self, other));
}

Tensor& polygamma_(Backend backend, Tensor& self, int64_t n) {
  return via::polygamma_out(backend, self, n, self);
}

Tensor mvlgamma(Backend backend, const Tensor& self, int64_t p) {
  check(self.dtype() != kBool, "self cannot be bool");
  check(p >= 1, "p must be positive, got ", p);
  const ScalarType dtype = floating_or_default(self.dtype());
  const Tensor steps = via::arange(backend, p, self.options().dtype(compute_dtype(dtype)));
  DimVector shape(self.sizes().size(), 1);
  shape.insert(0, p);
  Tensor terms = via::add(backend, via::to(backend, self, steps.dtype()),
                          via::view(backend, steps, shape), -0.5);
  Tensor total = via::sum(backend, via::lgamma_(backend, terms), 0);
  constexpr double kLogOfPi = 1.1447298858494002;
  via::add_(backend, total, static_cast<double>(p) * static_cast<double>(p - 1) * kLogOfPi / 4);
  return via::to(backend, total, dtype);
}

Tensor& mvlgamma_(Backend backend, Tensor& self, int64_t p) {
  return assign(backend, self, mvlgamma(backend, self, p));
}

}  // namespace at::inline mini::native
