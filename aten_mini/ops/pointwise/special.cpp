// The special functions whose formulas take constants.

#include <aten_mini/native/_polynomial.h>
#include <aten_mini/native/igamma.h>
#include <aten_mini/native/igammac.h>
#include <aten_mini/native/logaddexp.h>
#include <aten_mini/native/logaddexp2.h>
#include <aten_mini/native/logit.h>
#include <aten_mini/native/polygamma.h>

namespace at::inline mini::native {

void logit_meta::meta(const TensorBase& self, std::optional<double> eps) {
  build_pointwise({&self}, kRules);
  add_constant(eps.value_or(-1) < 0 ? -__builtin_huge_val() : eps.value_or(0), "eps");
}

void logaddexp_meta::meta(const TensorBase& self, const TensorBase& other) {
  build_pointwise({&self, &other}, kRules);
  add_constant(1.0, "");
  add_constant(1.0, "");
}

void logaddexp2_meta::meta(const TensorBase& self, const TensorBase& other) {
  build_pointwise({&self, &other}, kRules);
  add_constant(0.6931471805599453, "");
  add_constant(1.4426950408889634, "");
}

void igamma_meta::meta(const TensorBase& self, const TensorBase& other) {
  build_pointwise({&self, &other}, kRules);
  add_constant(0, "");
}

void igammac_meta::meta(const TensorBase& self, const TensorBase& other) {
  build_pointwise({&self, &other}, kRules);
  add_constant(1, "");
}

void polygamma_meta::meta(int64_t n, const TensorBase& self) {
  check(n >= 0, "n cannot be negative, got ", n);
  build_pointwise({&self}, kRules);
  select_formula(n == 0 ? Digamma : n == 1 ? Trigamma : Polygamma);
  if (n > 1) add_constant(n, "n");
}

void _polynomial_meta::meta(const TensorBase& x, const TensorBase& n, std::string_view family) {
  build_pointwise({&x, &n}, kRules);
  if (family == "laguerre_l") return select_formula(Laguerre);
  if (family == "legendre_p") return select_formula(Legendre);
  if (family == "hermite_h" || family == "hermite_he") {
    select_formula(Hermite);
    return add_constant(family == "hermite_h" ? 2 : 1, "");
  }
  check(family.size() > 1 && family.substr(0, family.size() - 1).ends_with("chebyshev_"),
        "there is no family of polynomials called '", family, "'");
  const char kind = family.back();
  select_formula(Chebyshev);
  add_constant(family.starts_with("shifted_"), "");
  add_constant(kind == 't' ? 1 : 2, "");
  add_constant(kind == 'v' ? -1.0 : kind == 'w' ? 1.0 : -0.0, "");
}

}  // namespace at::inline mini::native
