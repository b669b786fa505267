- family: compare
  formulas: aten_mini/ops/compare_formulas.h

- func: eq.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: Equal, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: eq.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: eq.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: ne.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: NotEqual, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: ne.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: ne.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: lt.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Less, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: lt.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: lt.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: le.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LessEqual, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: le.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: le.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: gt.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Greater, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: gt.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: gt.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: ge.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: GreaterEqual, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: ge.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: ge.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: isnan.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: IsNan, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: isinf.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: IsInf, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: isfinite.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  pointwise: {formula: IsFinite, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: logical_and.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalAnd, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: logical_or.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalOr, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: logical_xor.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalXor, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: logical_not.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalNot, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_and.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BitwiseAnd, dtypes: integral}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_and.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_and.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_and.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_and.Tensor_out
  casts_output: False
  autogen: [functional]

- func: bitwise_or.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BitwiseOr, dtypes: integral}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_or.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_or.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_or.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_or.Tensor_out
  casts_output: False
  autogen: [functional]

- func: bitwise_xor.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BitwiseXor, dtypes: integral}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_xor.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_xor.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_xor.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_xor.Tensor_out
  casts_output: False
  autogen: [functional]

- func: bitwise_not.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {BitwiseNot: integer, BoolNot: bool}
    casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: equal(Tensor self, Tensor other) -> bool
  variants: function, method
  needs: [all, eq]

- func: isclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, bool equal_nan=False) -> Tensor
  variants: function, method
  needs: [abs, add, bitwise_and, bitwise_or, eq, isfinite, isnan, le, mul, sub]

- func: allclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, bool equal_nan=False) -> bool
  variants: function, method
  needs: [all, isclose]

- func: signbit.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: SignBit, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: isreal(Tensor self) -> Tensor
  variants: function, method
  needs: [eq, imag, ones_like]

- func: _is_all_true(Tensor self) -> Tensor
  variants: function, method
  needs: [all]

- func: bitwise_left_shift.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: ShiftLeft, dtypes: integer}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_left_shift.Tensor_Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_left_shift.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_left_shift.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_left_shift.Tensor_out
  casts_output: False
  autogen: [functional]

- func: __lshift__.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_left_shift.Tensor_out
  casts_output: False
  autogen: [functional, inplace]
  variants: method

- func: __lshift__.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_left_shift.Tensor_out
  casts_output: False
  autogen: [functional, inplace]
  variants: method

- func: bitwise_right_shift.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: ShiftRight, dtypes: integer}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_right_shift.Tensor_Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_right_shift.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_right_shift.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_right_shift.Tensor_out
  casts_output: False
  autogen: [functional]

- func: __rshift__.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_right_shift.Tensor_out
  casts_output: False
  autogen: [functional, inplace]
  variants: method

- func: __rshift__.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_right_shift.Tensor_out
  casts_output: False
  autogen: [functional, inplace]
  variants: method

- func: isneginf.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Equal: all, IsNan: all}
    predicate: True
    casts_output: False
  autogen: [functional]
  variants: function, method

- func: isposinf.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Equal: all, IsNan: all}
    predicate: True
    casts_output: False
  autogen: [functional]
  variants: function, method

- {synonym: greater, of: gt}
- {synonym: greater_equal, of: ge}
- {synonym: less, of: lt}
- {synonym: less_equal, of: le}
- {synonym: not_equal, of: ne}
- {synonym: __and__, of: bitwise_and}
- {synonym: __or__, of: bitwise_or}
- {synonym: __xor__, of: bitwise_xor}
