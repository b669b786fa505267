- family: upsample
  formulas: aten_mini/ops/upsample_formulas.h

- func: upsample_nearest1d.out(Tensor self, SymInt[1] output_size, float? scales=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  precomputed:
    - scales -> float step
  element: {formula: Nearest, dtypes: numeric, meta: manual}
  dispatch: {CPU: upsample_nearest1d_cpu}
  autogen: [functional]
  python_hides: function

- func: upsample_nearest1d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  python_hides: function

- func: upsample_nearest1d_backward.grad_input(Tensor grad_output, SymInt[1] output_size, SymInt[3] input_size, float? scales=None, *, Tensor(a!) grad_input) -> Tensor(a!)
  structured: True
  precomputed:
    - scales -> float step
  element: {formula: NearestBackward, dtypes: floating, meta: manual}
  dispatch: {CPU: upsample_nearest1d_backward_cpu}
  autogen: [functional]
  python_hides: function

- func: upsample_nearest2d.out(Tensor self, SymInt[2] output_size, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_nearest2d_cpu}
  autogen: [functional]
  python_hides: function

- func: upsample_nearest2d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  autogen: [out]
  python_hides: function

- func: upsample_linear1d.out(Tensor self, SymInt[1] output_size, bool align_corners, float? scales=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_linear1d_cpu}
  autogen: [functional]
  python_hides: function

- func: upsample_linear1d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function

- func: upsample_bilinear2d.out(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_bilinear2d_cpu}
  autogen: [functional]
  python_hides: function

- func: upsample_bilinear2d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  autogen: [out]
  python_hides: function

- func: upsample_bicubic2d.out(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_bicubic2d_cpu}
  autogen: [functional]
  python_hides: function

- func: upsample_bicubic2d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function
