- family: complex
  formulas: aten_mini/ops/complex_formulas.h

- func: complex.out(Tensor real, Tensor imag, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  dispatch: {CPU: complex_cpu, CUDA: complex_cuda}
  autogen: [functional]

- func: polar.out(Tensor abs, Tensor angle, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  dispatch: {CPU: polar_cpu, CUDA: polar_cuda}
  autogen: [functional]

- func: angle.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: real_result
  pointwise: {formula: Angle, dtypes: floating, promotion: float}
  autogen: [functional]
  variants: function, method

- func: view_as_real(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: view_as_real}
  autogen: [copy]

- func: view_as_complex(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: view_as_complex}
  autogen: [copy]

- func: real(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: real}

- func: imag(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: imag}

- func: _conj_physical.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  dispatch: {CPU: conj_physical_cpu, CUDA: conj_physical_cuda}
  autogen: [functional]

# No tensor is marked as conjugated, so for a complex tensor these make a copy.
- func: conj(Tensor(a) self) -> Tensor(a)
  may_alias: self
  variants: function, method
  needs: [_conj_physical]

- func: _conj(Tensor(a) self) -> Tensor(a)
  alias_of: conj
  may_alias: self

- func: conj_physical(Tensor self) -> Tensor
  alias_of: conj
  may_alias: self
  variants: function, method

- func: conj_physical.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _conj_physical.out

- func: conj_physical_(Tensor(a!) self) -> Tensor(a!)
  variants: function, method
  needs: [_conj_physical]
