- family: special
  formulas: aten_mini/ops/gamma_formulas.h

- func: erfc.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Erfc, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: erfinv.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Erfinv, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sinc.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sinc, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: logit.out(Tensor self, float? eps=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Logit, dtypes: floating, promotion: float, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: lgamma.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogGamma, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: digamma.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Digamma, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: i0.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BesselI0, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: special_i0e.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: ScaledBesselI0, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_i1.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BesselI1, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_i1e.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: ScaledBesselI1, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_erfcx.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: ScaledErfc, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_ndtr.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Ndtr, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_ndtri.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Ndtri, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_log_ndtr.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogNdtr, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_entr.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Entropy, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: logaddexp.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogAddExp, dtypes: floating, meta: manual}
  autogen: [functional]
  variants: function, method

- func: logaddexp2.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogAddExp, dtypes: floating, meta: manual}
  autogen: [functional]
  variants: function, method

- func: xlogy.OutTensor(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: XLogY, dtypes: floating, promotion: float}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: xlogy.OutScalar_Other(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: xlogy.OutTensor
  autogen: {functional: Scalar_Other, inplace: Scalar_Other}
  variants: function, method

- func: xlogy.OutScalar_Self(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: xlogy.OutTensor
  autogen: {functional: Scalar_Self}

- func: special_xlogy.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: xlogy.OutTensor
  autogen: [functional]
  python_module: special

- func: special_xlogy.other_scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: xlogy.OutTensor
  autogen: [functional]
  python_module: special

- func: special_xlogy.self_scalar_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: xlogy.OutTensor
  autogen: [functional]
  python_module: special

- func: special_xlog1py.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: XLog1pY, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_xlog1py.other_scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_xlog1py.out
  autogen: [functional]
  python_module: special

- func: special_xlog1py.self_scalar_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_xlog1py.out
  autogen: [functional]
  python_module: special

- func: mvlgamma(Tensor self, int p) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [add, arange, lgamma, sum]

- func: mvlgamma_(Tensor(a!) self, int p) -> Tensor(a!)
  variants: method
  needs: [mvlgamma]

- func: polygamma.out(int n, Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Digamma: floating, Trigamma: floating, Polygamma: floating}
    promotion: float
  autogen: [functional]
  variants: function, method

- func: polygamma_(Tensor(a!) self, int n) -> Tensor(a!)
  variants: method
  needs: [polygamma]

- func: special_zeta.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Zeta, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- func: special_zeta.other_scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_zeta.out
  autogen: [functional]
  python_module: special

- func: special_zeta.self_scalar_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: special_zeta.out
  autogen: [functional]
  python_module: special

- func: igamma.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: IncompleteGamma, dtypes: floating, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: igammac.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: IncompleteGamma, dtypes: floating, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: special_spherical_bessel_j0.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: SphericalBesselJ0, dtypes: floating, promotion: float}
  autogen: [functional]
  python_module: special

- {synonym: special_digamma, of: digamma}
- {synonym: special_erfc, of: erfc}
- {synonym: special_erfinv, of: erfinv}
- {synonym: special_gammaln, of: lgamma}
- {synonym: special_i0, of: i0}
- {synonym: special_logit, of: logit}
- {synonym: special_modified_bessel_i0, of: i0}
- {synonym: special_modified_bessel_i1, of: special_i1}
- {synonym: special_multigammaln, of: mvlgamma}
- {synonym: special_psi, of: digamma}
- {synonym: special_sinc, of: sinc}
- {synonym: special_gammainc, of: igamma}
- {synonym: special_gammaincc, of: igammac}
- {synonym: special_polygamma, of: polygamma}
