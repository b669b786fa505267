- family: signal
  formulas: formulas.h

# A pointwise operator is this entry and a formula.
- func: softsign.out(Tensor self, Scalar scale=1, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Softsign, dtypes: floating, promotion: float}
  autogen: [functional, inplace]

# So is one that finds each element from its coordinates, such as a gather.
- func: pick.out(Tensor self, Tensor index, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Pick, dtypes: all}
  autogen: [functional]
  can_fail: values

# One with a shape of its own has a meta function and an impl.
- func: moving_sum.out(Tensor self, int window, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  precomputed:
    - int count
  dispatch: {CPU: moving_sum_cpu}
  autogen: [functional]

# A second name for all forms of an operator.
- {synonym: rolling_sum, of: moving_sum}
