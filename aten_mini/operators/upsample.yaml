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
  dispatch: {CPU: upsample_nearest2d_cpu, CUDA: upsample_nearest2d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_nearest2d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  autogen: [out]
  python_hides: function

- func: upsample_linear1d.out(Tensor self, SymInt[1] output_size, bool align_corners, float? scales=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_linear1d_cpu, CUDA: upsample_linear1d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_linear1d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function

- func: upsample_bilinear2d.out(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_bilinear2d_cpu, CUDA: upsample_bilinear2d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_bilinear2d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  autogen: [out]
  python_hides: function

- func: upsample_bicubic2d.out(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_bicubic2d_cpu, CUDA: upsample_bicubic2d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_bicubic2d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function

- func: upsample_nearest3d.out(Tensor self, SymInt[3] output_size, float? scales_d=None, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_nearest3d_cpu, CUDA: upsample_nearest3d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_nearest3d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  python_hides: function

- func: _upsample_nearest_exact1d.out(Tensor self, SymInt[1] output_size, float? scales=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_nearest_exact1d_cpu, CUDA: upsample_nearest_exact1d_cuda}
  autogen: [functional]
  python_hides: function

- func: _upsample_nearest_exact1d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  python_hides: function

- func: _upsample_nearest_exact2d.out(Tensor self, SymInt[2] output_size, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_nearest_exact2d_cpu, CUDA: upsample_nearest_exact2d_cuda}
  autogen: [functional]
  python_hides: function

- func: _upsample_nearest_exact2d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  python_hides: function

- func: _upsample_nearest_exact3d.out(Tensor self, SymInt[3] output_size, float? scales_d=None, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_nearest_exact3d_cpu, CUDA: upsample_nearest_exact3d_cuda}
  autogen: [functional]
  python_hides: function

- func: _upsample_nearest_exact3d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  python_hides: function

- func: upsample_trilinear3d.out(Tensor self, SymInt[3] output_size, bool align_corners, float? scales_d=None, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_trilinear3d_cpu, CUDA: upsample_trilinear3d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_trilinear3d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function

- func: _upsample_bilinear2d_aa.out(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_bilinear2d_aa_cpu, CUDA: upsample_bilinear2d_aa_cuda}
  autogen: [functional]
  python_hides: function

- func: _upsample_bilinear2d_aa.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function

- func: _upsample_bicubic2d_aa.out(Tensor self, SymInt[2] output_size, bool align_corners, float? scales_h=None, float? scales_w=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: upsample_bicubic2d_aa_cpu, CUDA: upsample_bicubic2d_aa_cuda}
  autogen: [functional]
  python_hides: function

- func: _upsample_bicubic2d_aa.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> Tensor
  python_hides: function

- func: grid_sampler(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  needs: [grid_sampler_2d, grid_sampler_3d]

- func: grid_sampler_2d.out(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: grid_sampler_2d_cpu, CUDA: grid_sampler_2d_cuda}
  autogen: [functional]

- func: grid_sampler_3d.out(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: grid_sampler_3d_cpu, CUDA: grid_sampler_3d_cuda}
  autogen: [functional]

- func: affine_grid_generator.out(Tensor theta, SymInt[] size, bool align_corners, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: affine_grid_generator_cpu, CUDA: affine_grid_generator_cuda}
  autogen: [functional]
