- family: unary
  formulas: aten_mini/ops/unary_formulas.h

- func: abs.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: real_result
  pointwise: {formula: Abs, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: neg.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Neg, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: floor.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Floor, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: ceil.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Ceil, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: round.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Round, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: trunc.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Trunc, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: sign.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sign, dtypes: all, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: round.decimals_out(Tensor self, *, int decimals, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {RoundToFraction: floating, RoundToMultiple: floating, Round: numeric}
    casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: special_round.out(Tensor self, *, int decimals=0, Tensor(a!) out) -> Tensor(a!)
  alias_of: round.decimals_out
  autogen: [functional]
  python_module: special

- func: nan_to_num.out(Tensor self, float? nan=None, float? posinf=None, float? neginf=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: NanToNum, dtypes: all, casts_output: False, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: square.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pow.Tensor_Scalar_out
  bind: {exponent: 2}
  autogen: [functional, inplace]
  variants: function, method

- func: reciprocal.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Reciprocal, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sqrt.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Sqrt, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: rsqrt.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Rsqrt, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: exp.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Exp, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: expm1.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Expm1, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Log, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log1p.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log1p, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log2.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log2, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log10.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log10, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sin.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sin, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: cos.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Cos, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: tan.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Tan, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: asin.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Asin, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: acos.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Acos, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: atan.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Atan, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sinh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sinh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: cosh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Cosh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: tanh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Tanh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: asinh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Asinh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: acosh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Acosh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: atanh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Atanh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: erf.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Erf, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: frac.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Frac, dtypes: floating, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: exp2.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Exp2, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: frexp.Tensor_out(Tensor self, *, Tensor(a!) mantissa, Tensor(b!) exponent) -> (Tensor(a!) mantissa, Tensor(b!) exponent)
  structured: True
  dispatch: {CPU: frexp_cpu, CUDA: frexp_cuda}
  autogen: {functional: Tensor}
  variants: function, method

- {synonym: absolute, of: abs}
- {synonym: arccos, of: acos}
- {synonym: arccosh, of: acosh}
- {synonym: arcsin, of: asin}
- {synonym: arcsinh, of: asinh}
- {synonym: arctan, of: atan}
- {synonym: arctanh, of: atanh}
- {synonym: fix, of: trunc}
- {synonym: negative, of: neg}
- {synonym: special_erf, of: erf}
- {synonym: special_expm1, of: expm1}
- {synonym: special_log1p, of: log1p}
- {synonym: sgn, of: sign}
- {synonym: special_exp2, of: exp2}
