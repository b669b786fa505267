- family: polynomial
  formulas: aten_mini/ops/polynomial_formulas.h

- func: _polynomial.out(Tensor x, Tensor n, str family, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Chebyshev: floating, Hermite: floating, Laguerre: floating, Legendre: floating}
    promotion: float
  autogen: [functional]

- func: special_chebyshev_polynomial_t.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"chebyshev_t"'}
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_t.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_t.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_t.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_t.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_u.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"chebyshev_u"'}
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_u.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_u.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_u.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_u.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_v.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"chebyshev_v"'}
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_v.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_v.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_v.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_v.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_w.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"chebyshev_w"'}
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_w.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_w.out
  autogen: [functional]
  python_module: special

- func: special_chebyshev_polynomial_w.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_chebyshev_polynomial_w.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_t.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"shifted_chebyshev_t"'}
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_t.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_t.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_t.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_t.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_u.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"shifted_chebyshev_u"'}
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_u.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_u.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_u.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_u.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_v.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"shifted_chebyshev_v"'}
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_v.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_v.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_v.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_v.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_w.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"shifted_chebyshev_w"'}
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_w.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_w.out
  autogen: [functional]
  python_module: special

- func: special_shifted_chebyshev_polynomial_w.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_shifted_chebyshev_polynomial_w.out
  autogen: [functional]
  python_module: special

- func: special_hermite_polynomial_h.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"hermite_h"'}
  autogen: [functional]
  python_module: special

- func: special_hermite_polynomial_h.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_hermite_polynomial_h.out
  autogen: [functional]
  python_module: special

- func: special_hermite_polynomial_h.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_hermite_polynomial_h.out
  autogen: [functional]
  python_module: special

- func: special_hermite_polynomial_he.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"hermite_he"'}
  autogen: [functional]
  python_module: special

- func: special_hermite_polynomial_he.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_hermite_polynomial_he.out
  autogen: [functional]
  python_module: special

- func: special_hermite_polynomial_he.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_hermite_polynomial_he.out
  autogen: [functional]
  python_module: special

- func: special_laguerre_polynomial_l.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"laguerre_l"'}
  autogen: [functional]
  python_module: special

- func: special_laguerre_polynomial_l.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_laguerre_polynomial_l.out
  autogen: [functional]
  python_module: special

- func: special_laguerre_polynomial_l.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_laguerre_polynomial_l.out
  autogen: [functional]
  python_module: special

- func: special_legendre_polynomial_p.out(Tensor x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _polynomial.out
  bind: {family: '"legendre_p"'}
  autogen: [functional]
  python_module: special

- func: special_legendre_polynomial_p.n_scalar_out(Tensor x, Scalar n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_legendre_polynomial_p.out
  autogen: [functional]
  python_module: special

- func: special_legendre_polynomial_p.x_scalar_out(Scalar x, Tensor n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_legendre_polynomial_p.out
  autogen: [functional]
  python_module: special
