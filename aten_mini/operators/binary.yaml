- family: binary
  formulas: aten_mini/ops/binary_formulas.h

- func: add.out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Add, dtypes: all, meta: manual, shortcut: True}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: add.Scalar_out(Tensor self, Scalar other, Scalar alpha=1, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: add.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: sub.out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Add, dtypes: all, meta: manual}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: sub.Scalar_out(Tensor self, Scalar other, Scalar alpha=1, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: sub.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: mul.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Mul, dtypes: all}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: mul.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: mul.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: div.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Div, dtypes: floating, promotion: float}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: div.out_mode(Tensor self, Tensor other, *, str? rounding_mode, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: [Div]
  pointwise:
    formulas: {Div: floating, DivTrunc: numeric, DivFloor: numeric}
  autogen: {functional: Tensor_mode, inplace: Tensor_mode}
  variants: function, method
  can_fail: integers

- func: div.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: div.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: div.Scalar_mode_out(Tensor self, Scalar other, *, str? rounding_mode, Tensor(a!) out) -> Tensor(a!)
  alias_of: div.out_mode
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: rsub.Tensor_out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  alias_of: sub.out
  bind: {self: other, other: self}
  casts_output: False
  autogen: [functional]

- func: rsub.Scalar_out(Tensor self, Scalar other, Scalar alpha=1, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: sub.out
  bind: {self: other, other: self}
  casts_output: False
  autogen: [functional]

- func: floor_divide.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: div.out_mode
  bind: {rounding_mode: '"floor"'}
  autogen: {functional: default, inplace: Tensor}
  variants: function, method

- func: floor_divide.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: floor_divide.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: remainder.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Remainder, dtypes: numeric}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: integers

- func: remainder.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: remainder.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: remainder.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: remainder.Tensor_out
  casts_output: False
  autogen: [functional]

- func: fmod.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Fmod, dtypes: numeric}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: integers

- func: fmod.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fmod.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: pow.Tensor_Tensor_out(Tensor self, Tensor exponent, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Pow, dtypes: numeric}
  autogen: {functional: Tensor_Tensor, inplace: Tensor}
  variants: function, method

- func: pow.Tensor_Scalar_out(Tensor self, Scalar exponent, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: [Pow, Square, Cube, Sqrt, Rsqrt, Reciprocal]
  pointwise:
    formulas: {Pow: all, Square: numeric, Cube: numeric, Sqrt: floating, Rsqrt: floating, Reciprocal: floating}
  autogen: {functional: Tensor_Scalar, inplace: Scalar}
  variants: function, method

- func: pow.Scalar_out(Scalar self, Tensor exponent, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pow.Tensor_Tensor_out
  autogen: [functional]

- func: atan2.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Atan2, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: maximum.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Maximum, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: minimum.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Minimum, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: lerp.Scalar_out(Tensor self, Tensor end, Scalar weight, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Lerp, dtypes: floating, promotion: none}
  autogen: [functional, inplace]
  variants: function, method

- func: lerp.Tensor_out(Tensor self, Tensor end, Tensor weight, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Lerp, dtypes: floating, casts_output: False, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: addcmul.out(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Addcmul, dtypes: numeric}
  autogen: [functional, inplace]
  variants: function, method

- func: addcdiv.out(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Addcdiv, dtypes: floating, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: clamp.out(Tensor self, Scalar? min=None, Scalar? max=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Clamp: all, Maximum: all, Minimum: all}
    casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: clamp.Tensor_out(Tensor self, Tensor? min=None, Tensor? max=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Clamp: all, Maximum: all, Minimum: all}
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_min.out(Tensor self, Scalar min, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.out
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_min.Tensor_out(Tensor self, Tensor min, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_max.out(Tensor self, Scalar max, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.out
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_max.Tensor_out(Tensor self, Tensor max, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: where.self_out(Tensor condition, Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Where, dtypes: all, casts_output: False, meta: manual}
  autogen: [functional]
  variants: function, method

- func: where.ScalarOther(Tensor condition, Tensor self, Scalar other) -> Tensor
  alias_of: where.self
  variants: function, method

- func: where.ScalarSelf(Tensor condition, Scalar self, Tensor other) -> Tensor
  alias_of: where.self

- func: where.Scalar(Tensor condition, Scalar self, Scalar other) -> Tensor
  alias_of: where.self

- func: masked_fill.Scalar_out(Tensor self, Tensor mask, Scalar value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: MaskedFill, dtypes: all, casts_output: False, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: masked_fill.Tensor_out(Tensor self, Tensor mask, Tensor value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: MaskedFill, dtypes: all, casts_output: False, meta: manual}
  dispatch: {CPU: masked_fill_tensor_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: hypot.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Hypot, dtypes: floating}
  autogen: [functional, inplace]
  variants: function, method

- func: copysign.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: CopySign, dtypes: floating, promotion: float}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: copysign.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: copysign.out
  autogen: [functional, inplace]
  variants: function, method

- func: fmax.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LargerNumber, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: fmin.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: SmallerNumber, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: float_power.Tensor_Tensor_out(Tensor self, Tensor exponent, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Pow, dtypes: numeric, casts_output: False, meta: manual}
  autogen: {functional: Tensor_Tensor, inplace: Tensor}
  variants: function, method

- func: float_power.Tensor_Scalar_out(Tensor self, Scalar exponent, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: float_power.Tensor_Tensor_out
  autogen: {functional: Tensor_Scalar, inplace: Scalar}
  variants: function, method

- func: float_power.Scalar_out(Scalar self, Tensor exponent, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: float_power.Tensor_Tensor_out
  autogen: [functional]

- func: heaviside.out(Tensor self, Tensor values, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Heaviside, dtypes: all, promotion: none, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: nextafter.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: NextAfter, dtypes: floating, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: gcd.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Gcd, dtypes: integer}
  autogen: [functional, inplace]
  variants: function, method

- func: lcm.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Lcm, dtypes: integer}
  autogen: [functional, inplace]
  variants: function, method

- func: deg2rad.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Mul, dtypes: all, promotion: float, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: rad2deg.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Mul, dtypes: all, promotion: float, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: ldexp.Tensor(Tensor self, Tensor other) -> Tensor
  variants: function, method
  needs: [_ldexp, exp2, mul]

- func: ldexp.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)

- func: ldexp_(Tensor(a!) self, Tensor other) -> Tensor(a!)
  variants: method

# For exponents that are integers.
- func: _ldexp.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Ldexp, dtypes: floating, promotion: float}
  autogen: [functional, inplace]

- {synonym: arctan2, of: atan2}
- {synonym: clip, of: clamp}
- {synonym: divide, of: div}
- {synonym: multiply, of: mul}
- {synonym: subtract, of: sub}
- {synonym: true_divide, of: div}
