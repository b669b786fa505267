# See Note [Packed operators].
- family: packed

- func: _pack_linear.out(Tensor weight, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: pack_linear_cpu}
  autogen: [functional]
  python_hides: function

- func: _packed_linear.out(Tensor? residual, Tensor input, Tensor packed, Tensor? bias, Tensor? scale, Tensor? shift, int features, int activation, float low, float high, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: packed_linear_cpu}
  autogen: [functional]
  python_hides: function

- func: _packed_rows.out(Tensor packed, Tensor index, int[] weight_shape, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: packed_rows_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

- func: _packed_experts.out(Tensor input, Tensor packed, Tensor offs, int features, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: packed_experts_cpu}
  autogen: [functional]
  can_fail: values

- func: _pack_convolution.out(Tensor weight, int groups, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: pack_convolution_cpu}
  autogen: [functional]
  python_hides: function

- func: _pack_winograd.out(Tensor packed, int[] weight_shape, int side, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: pack_winograd_cpu}
  autogen: [functional]
  python_hides: function

- func: _packed_convolution.out(Tensor? residual, Tensor input, Tensor packed, Tensor? winograd, Tensor? bias, Tensor? scale, Tensor? shift, int[] weight_shape, int[] stride, int[] padding, int[] dilation, int groups, int activation, float low, float high, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: packed_convolution_cpu}
  autogen: [functional]
  python_hides: function

# See Note [Narrow weights].
- func: _pack_narrow.out(Tensor weight, Tensor? scales, Tensor? zero_points, int format, int groups, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: pack_narrow_cpu}
  autogen: [functional]
  python_hides: function
  needs: [_narrow_convolution, _narrow_experts, _narrow_linear, _narrow_rows, mul]

- func: _narrow_linear.out(Tensor? residual, Tensor input, Tensor packed, Tensor? input_scale, Tensor? zero_point, Tensor? bias, Tensor? scale, Tensor? shift, int features, int format, int activation, float low, float high, float[] rounding, ScalarType dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: narrow_linear_cpu}
  autogen: [functional]
  python_hides: function

- func: _narrow_convolution.out(Tensor? residual, Tensor input, Tensor packed, Tensor? zero_point, Tensor? bias, Tensor? scale, Tensor? shift, int[] weight_shape, int[] stride, int[] padding, int[] dilation, int groups, int format, int activation, float low, float high, float[] rounding, ScalarType dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: narrow_convolution_cpu}
  autogen: [functional]
  python_hides: function

- func: _narrow_experts.out(Tensor input, Tensor packed, Tensor offs, int features, int format, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: narrow_experts_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

- func: _narrow_rows.out(Tensor packed, Tensor index, int[] weight_shape, int format, ScalarType dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: narrow_rows_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

# See Note [Spelled-out attention].
- func: _attention.out(Tensor query, Tensor key, Tensor value, Tensor? bias, Tensor? mask, bool hides, float fill, float scale, float cap, bool is_safe, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: spelled_attention_cpu, CUDA: spelled_attention_cuda}
  autogen: [functional]
  python_hides: function

# Stands for an operator that the library lacks, in a model that is only described. That one may
# be random, so this one counts as random and is never folded.
- func: _missing(Tensor[] inputs, str name, Generator? generator=None) -> Tensor[]
  dispatch: {CPU: missing_cpu, Meta: missing_meta}
  shape_depends_on_values: True
  python_hides: function

# See Note [Chains].
- func: _chain.out(Tensor[] inputs, float[] numbers, int[] links, int? dim, ScalarType? dtype=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: chain_cpu, CUDA: chain_cuda}
  autogen: [functional]
  python_hides: function
