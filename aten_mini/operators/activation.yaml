- family: activation
  formulas: aten_mini/ops/activation_formulas.h

- func: hardswish.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Hardswish, dtypes: floating, casts_output: False}
  dispatch: {CPU: hardswish_cpu}
  autogen: [functional, inplace]
  python_module: nn

- func: hardswish_backward.out(Tensor grad_output, Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: HardswishBackward, dtypes: floating, casts_output: False}
  autogen: [functional]
  python_hides: function

- func: hardsigmoid.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Hardsigmoid, dtypes: floating, casts_output: False}
  autogen: [functional, inplace]
  python_module: nn

- func: hardsigmoid_backward.grad_input(Tensor grad_output, Tensor self, *, Tensor(a!) grad_input) -> Tensor(a!)
  structured: True
  pointwise: {formula: HardsigmoidBackward, dtypes: floating}
  autogen: [functional]
  python_hides: function

- func: relu.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Relu, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: relu6(Tensor self) -> Tensor
  alias_of: hardtanh
  bind: {min_val: 0, max_val: 6}
  python_module: nn

- func: relu6_(Tensor(a!) self) -> Tensor(a!)
  alias_of: hardtanh_
  bind: {min_val: 0, max_val: 6}
  python_module: nn

- func: hardtanh.out(Tensor self, Scalar min_val=-1, Scalar max_val=1, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Clamp, dtypes: numeric, casts_output: False, meta: manual, shortcut: True}
  autogen: [functional, inplace]
  python_module: nn

- func: leaky_relu.out(Tensor self, Scalar negative_slope=0.01, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LeakyRelu, dtypes: floating, casts_output: False}
  autogen: [functional, inplace]
  python_module: nn

- func: prelu.out(Tensor self, Tensor weight, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: ViewIteratorBase
  pointwise: {formula: LeakyRelu, dtypes: floating, promotion: none, casts_output: False, meta: manual}
  autogen: [functional]
  variants: function, method

- func: elu.out(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Elu, dtypes: floating, casts_output: False}
  autogen: [functional, inplace]
  python_hides: function

- func: gelu.out(Tensor self, *, str approximate="none", Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Gelu: floating, GeluTanh: floating}
    casts_output: False
  autogen: [functional, inplace]
  python_module: nn

- func: silu.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Silu, dtypes: floating, casts_output: False}
  autogen: [functional, inplace]
  python_module: nn

- func: mish.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Mish, dtypes: floating, casts_output: False}
  autogen: [functional, inplace]
  python_module: nn

- func: softplus.out(Tensor self, Scalar beta=1, Scalar threshold=20, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Softplus, dtypes: floating, casts_output: False}
  autogen: [functional]
  python_module: nn

- func: sigmoid.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sigmoid, dtypes: floating, promotion: float}
  needs: [_chain]
  autogen: [functional, inplace]
  variants: function, method

- func: glu.out(Tensor self, int dim=-1, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: ViewIteratorBase
  pointwise: {formula: Glu, dtypes: floating, meta: manual}
  autogen: [functional]
  python_module: nn

- func: dropout(Tensor input, float p, bool train) -> Tensor
  may_alias: input
  training_if: [train, p]

- func: dropout_(Tensor(a!) self, float p, bool train) -> Tensor(a!)
  training_if: [train, p]

- func: native_dropout(Tensor input, float p, bool? train) -> (Tensor, Tensor)
  training_if: [train, p]
  needs: [ones_like]

- func: selu(Tensor self) -> Tensor
  alias_of: elu
  bind: {alpha: 1.6732632423543772, scale: 1.0507009873554805}

- func: selu_(Tensor(a!) self) -> Tensor(a!)
  alias_of: elu_
  bind: {alpha: 1.6732632423543772, scale: 1.0507009873554805}

- func: celu.out(Tensor self, Scalar alpha=1., *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Elu, dtypes: floating, casts_output: False, meta: manual}
  autogen: [functional, inplace]

- func: threshold.out(Tensor self, Scalar threshold, Scalar value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Threshold, dtypes: numeric}
  autogen: [functional, inplace]

- func: hardshrink.out(Tensor self, Scalar lambd=0.5, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Hardshrink, dtypes: floating, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: softshrink.out(Tensor self, Scalar lambd=0.5, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Softshrink, dtypes: floating, casts_output: False, meta: manual}
  autogen: [functional]
  python_module: nn

- func: log_sigmoid.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogSigmoid, dtypes: floating, casts_output: False}
  autogen: [functional]
  python_hides: function

- func: rrelu(Tensor self, Scalar lower=0.125, Scalar upper=0.33333333333333331, bool training=False, Generator? generator=None) -> Tensor
  training_if: [training]
  needs: [leaky_relu]

- func: rrelu_(Tensor(a!) self, Scalar lower=0.125, Scalar upper=0.33333333333333331, bool training=False, Generator? generator=None) -> Tensor(a!)
  training_if: [training]
  needs: [leaky_relu]

- func: rrelu_with_noise_functional(Tensor self, Tensor noise, Scalar lower=0.125, Scalar upper=0.33333333333333331, bool training=False, Generator? generator=None) -> (Tensor, Tensor noise_out)
  python_hides: function
  training_if: [training]
  needs: [leaky_relu]

# Half the square of each difference up to limit, and from there on its tangent, times scale.
- func: _huber_terms.out(Tensor self, Tensor target, float limit, float scale, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Huber, dtypes: floating}
  autogen: [functional]

- {synonym: special_expit, of: sigmoid}
# These differ from dropout only in training mode.
- {synonym: alpha_dropout, of: dropout}
- {synonym: feature_dropout, of: dropout}
- {synonym: feature_alpha_dropout, of: dropout}
