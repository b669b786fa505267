- family: stored
  formulas: formulas.h

- func: blend.out(Tensor self, Tensor other, Scalar weight=0.5, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Blend, dtypes: floating, promotion: float, casts_output: False}
  autogen: {functional: Tensor, inplace: default}

- func: is_small.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: IsSmall, dtypes: numeric, predicate: True}

- func: is_small(Tensor self) -> Tensor
  structured_delegate: is_small.out

- func: halfway.out(Tensor self, Tensor end, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: blend.out
  bind: {other: end, weight: 0.5}
  autogen: [functional]

- func: spread.out(Tensor self, int[1]? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  reduction: {formula: Spread, dtypes: floating}
  autogen: [functional]

- func: ramp.out(SymInt[2] size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  precomputed:
    - size -> int height, int width
  dispatch: {CPU: ramp_cpu}
  autogen: [factory]

- func: front(Tensor(a) self, int count=1) -> Tensor(a)
  dispatch: {Any: front}
  autogen: [inplace, copy]

- func: describe(Tensor[] tensors, Tensor? mask=None, str mode="all", *, Generator? generator=None) -> Tensor
  variants: function
  autogen: [out]
