#include <aten_mini/native/special_functions.h>
#include <aten_mini/ops/composite.h>

namespace at::inline mini::native {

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
