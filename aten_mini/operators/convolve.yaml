- family: convolve

- func: convolution.out(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, SymInt[] padding, SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: convolution_cpu, CUDA: convolution_cuda}
  autogen: [functional]
  needs: [_pack_convolution, _pack_winograd, _packed_convolution]

- func: conv1d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[1] stride=[1], SymInt[1] padding=[0], SymInt[1] dilation=[1], SymInt groups=1) -> Tensor
  needs: [convolution, squeeze, unsqueeze]

- func: conv1d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[1] stride=[1], str padding="valid", SymInt[1] dilation=[1], SymInt groups=1) -> Tensor
  cpp_no_default_args: [stride, padding]
  needs: [constant_pad_nd, convolution, squeeze, unsqueeze]

- func: conv2d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], SymInt[2] padding=[0, 0], SymInt[2] dilation=[1, 1], SymInt groups=1) -> Tensor
  needs: [convolution, squeeze, unsqueeze]

- func: conv2d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], str padding="valid", SymInt[2] dilation=[1, 1], SymInt groups=1) -> Tensor
  cpp_no_default_args: [stride, padding]
  needs: [constant_pad_nd, convolution, squeeze, unsqueeze]

- func: conv_transpose1d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[1] stride=[1], SymInt[1] padding=[0], SymInt[1] output_padding=[0], SymInt groups=1, SymInt[1] dilation=[1]) -> Tensor
  needs: [convolution, squeeze, unsqueeze]

- func: conv_transpose2d.input(Tensor input, Tensor weight, Tensor? bias=None, SymInt[2] stride=[1, 1], SymInt[2] padding=[0, 0], SymInt[2] output_padding=[0, 0], SymInt groups=1, SymInt[2] dilation=[1, 1]) -> Tensor
  needs: [convolution, squeeze, unsqueeze]

- func: max_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], int[1] dilation=[1], bool ceil_mode=False) -> Tensor
  needs: [max_pool2d, squeeze, unsqueeze]

- func: max_pool2d.out(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, int[2] dilation=1, bool ceil_mode=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: max_pool2d_cpu, CUDA: max_pool2d_cuda}
  autogen: [functional]

- func: max_pool2d_with_indices.out(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, int[2] dilation=1, bool ceil_mode=False, *, Tensor(a!) out, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: max_pool2d_with_indices_cpu, CUDA: max_pool2d_with_indices_cuda}
  autogen: [functional]
  python_hides: function

- func: avg_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], bool ceil_mode=False, bool count_include_pad=True) -> Tensor
  autogen: [out]
  needs: [avg_pool2d, squeeze, unsqueeze]

- func: avg_pool2d.out(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: avg_pool2d_cpu, CUDA: avg_pool2d_cuda}
  autogen: [functional]
  python_module: nn

- func: adaptive_avg_pool1d(Tensor self, int[1] output_size) -> Tensor
  autogen: [out]
  needs: [_adaptive_avg_pool2d, squeeze, unsqueeze]

- func: adaptive_avg_pool2d.out(Tensor self, SymInt[2] output_size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _adaptive_avg_pool2d.out
  autogen: [functional]
  python_hides: function

- func: _adaptive_avg_pool2d.out(Tensor self, SymInt[2] output_size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: adaptive_avg_pool2d_cpu, CUDA: adaptive_avg_pool2d_cuda}
  autogen: [functional]

- func: conv3d(Tensor input, Tensor weight, Tensor? bias=None, SymInt[3] stride=[1, 1, 1], SymInt[3] padding=[0, 0, 0], SymInt[3] dilation=[1, 1, 1], SymInt groups=1) -> Tensor
  needs: [convolution, squeeze, unsqueeze]

- func: conv3d.padding(Tensor input, Tensor weight, Tensor? bias=None, SymInt[3] stride=[1, 1, 1], str padding="valid", SymInt[3] dilation=[1, 1, 1], SymInt groups=1) -> Tensor
  cpp_no_default_args: [stride, padding]
  needs: [constant_pad_nd, convolution, squeeze, unsqueeze]

- func: conv_transpose3d.input(Tensor input, Tensor weight, Tensor? bias=None, SymInt[3] stride=[1, 1, 1], SymInt[3] padding=[0, 0, 0], SymInt[3] output_padding=[0, 0, 0], SymInt groups=1, SymInt[3] dilation=[1, 1, 1]) -> Tensor
  needs: [convolution, squeeze, unsqueeze]

- func: max_pool1d_with_indices(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], int[1] dilation=[1], bool ceil_mode=False) -> (Tensor, Tensor)
  needs: [max_pool2d_with_indices, squeeze, unsqueeze]

- func: max_pool3d.out(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0, int[3] dilation=1, bool ceil_mode=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: max_pool3d_cpu, CUDA: max_pool3d_cuda}
  autogen: [functional]

- func: max_pool3d_with_indices.out(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0, int[3] dilation=1, bool ceil_mode=False, *, Tensor(a!) out, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: max_pool3d_with_indices_cpu, CUDA: max_pool3d_with_indices_cuda}
  autogen: [functional]
  python_hides: function

- func: avg_pool3d.out(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0, bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: avg_pool3d_cpu, CUDA: avg_pool3d_cuda}
  autogen: [functional]
  python_module: nn

- func: adaptive_avg_pool3d.out(Tensor self, SymInt[3] output_size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: _adaptive_avg_pool3d.out
  autogen: [functional]
  python_hides: function

- func: _adaptive_avg_pool3d.out(Tensor self, SymInt[3] output_size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: adaptive_avg_pool3d_cpu, CUDA: adaptive_avg_pool3d_cuda}
  autogen: [functional]

- func: adaptive_max_pool1d(Tensor self, int[1] output_size) -> (Tensor, Tensor)
  needs: [adaptive_max_pool2d, squeeze, unsqueeze]

- func: adaptive_max_pool2d.out(Tensor self, int[2] output_size, *, Tensor(a!) out, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: adaptive_max_pool2d_cpu, CUDA: adaptive_max_pool2d_cuda}
  autogen: [functional]
  python_hides: function

- func: adaptive_max_pool3d.out(Tensor self, int[3] output_size, *, Tensor(a!) out, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: adaptive_max_pool3d_cpu, CUDA: adaptive_max_pool3d_cuda}
  autogen: [functional]
  python_hides: function

- func: fractional_max_pool2d.output(Tensor self, int[2] kernel_size, int[2] output_size, Tensor random_samples, *, Tensor(a!) output, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: fractional_max_pool2d_cpu, CUDA: fractional_max_pool2d_cuda}
  autogen: [functional]
  python_hides: function

- func: fractional_max_pool3d.output(Tensor self, int[3] kernel_size, int[3] output_size, Tensor random_samples, *, Tensor(a!) output, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: fractional_max_pool3d_cpu, CUDA: fractional_max_pool3d_cuda}
  autogen: [functional]
  python_hides: function

- func: max_unpool2d(Tensor self, Tensor indices, SymInt[2] output_size) -> Tensor
  autogen: [out]
  python_hides: function
  needs: [flatten, scatter]

- func: max_unpool3d(Tensor self, Tensor indices, SymInt[3] output_size, int[3] stride, int[3] padding) -> Tensor
  autogen: [out]
  python_hides: function
  needs: [flatten, scatter]

- func: im2col.out(Tensor self, int[2] kernel_size, int[2] dilation, int[2] padding, int[2] stride, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: im2col_cpu, CUDA: im2col_cuda}
  autogen: [functional]
  python_hides: function

- func: col2im.out(Tensor self, SymInt[2] output_size, int[2] kernel_size, int[2] dilation, int[2] padding, int[2] stride, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: col2im_cpu, CUDA: col2im_cuda}
  autogen: [functional]
  python_hides: function
