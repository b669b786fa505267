- family: normalize

- func: softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  variants: function, method
  needs: [_softmax]

- func: softmax.int_out(Tensor self, int dim, ScalarType? dtype=None, *, Tensor(a!) out) -> Tensor(a!)
  needs: [_softmax]

- func: _softmax.out(Tensor self, int dim, bool half_to_float, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: softmax_cpu, CUDA: softmax_cuda}
  autogen: [functional]
  needs: [_attention]

- func: log_softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  variants: function, method
  needs: [_log_softmax]

- func: log_softmax.int_out(Tensor self, int dim, ScalarType? dtype=None, *, Tensor(a!) out) -> Tensor(a!)
  needs: [_log_softmax]

- func: _log_softmax.out(Tensor self, int dim, bool half_to_float, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: log_softmax_cpu, CUDA: log_softmax_cuda}
  autogen: [functional]

- func: special_softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  alias_of: softmax.int
  python_module: special

- func: special_log_softmax(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
  alias_of: log_softmax.int
  python_module: special

- func: _safe_softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  needs: [amax, eq, masked_fill, softmax]

- func: layer_norm(Tensor input, SymInt[] normalized_shape, Tensor? weight=None, Tensor? bias=None, float eps=1e-05, bool cudnn_enable=True) -> Tensor
  needs: [native_layer_norm]

- func: native_layer_norm.out(Tensor input, SymInt[] normalized_shape, Tensor? weight, Tensor? bias, float eps, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: layer_norm_cpu, CUDA: layer_norm_cuda}
  needs: [_chain]
  autogen: [functional]

- func: rms_norm.out(Tensor input, SymInt[] normalized_shape, Tensor? weight=None, float? eps=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: rms_norm_cpu, CUDA: rms_norm_cuda}
  autogen: [functional]

- func: batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool training, float momentum, float eps, bool cudnn_enabled) -> Tensor
  training_if: [running_mean, training]
  needs: [_native_batch_norm_legit, _native_batch_norm_legit_no_training]

- func: native_batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)
  training_if: [running_mean, training]
  needs: [_native_batch_norm_legit, _native_batch_norm_legit_no_training]

- func: _native_batch_norm_legit_functional(Tensor input, Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor, Tensor running_mean_out, Tensor running_var_out)
  training_if: [training]
  needs: [_native_batch_norm_legit, _native_batch_norm_legit_no_training]

- func: _native_batch_norm_legit(Tensor input, Tensor? weight, Tensor? bias, Tensor(a!) running_mean, Tensor(b!) running_var, bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)
  training_if: [training]
  needs: [_native_batch_norm_legit_no_training]

- func: _native_batch_norm_legit.out(Tensor input, Tensor? weight, Tensor? bias, Tensor(a!) running_mean, Tensor(b!) running_var, bool training, float momentum, float eps, *, Tensor(d!) out, Tensor(e!) save_mean, Tensor(f!) save_invstd) -> (Tensor(d!), Tensor(e!), Tensor(f!))
  training_if: [training]
  needs: [_native_batch_norm_legit_no_training]

- func: _native_batch_norm_legit.no_stats_out(Tensor input, Tensor? weight, Tensor? bias, bool training, float momentum, float eps, *, Tensor(a!) out, Tensor(b!) save_mean, Tensor(c!) save_invstd) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: batch_norm_by_batch_cpu, CUDA: batch_norm_by_batch_cuda}
  autogen: [functional]

- func: _native_batch_norm_legit_no_training.out(Tensor input, Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, float momentum, float eps, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: batch_norm_cpu, CUDA: batch_norm_cuda}
  autogen: [functional]
  needs: [add, mul, neg, rsqrt]

- func: group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None, float eps=1e-05, bool cudnn_enabled=True) -> Tensor
  needs: [native_group_norm]

- func: native_group_norm.out(Tensor input, Tensor? weight, Tensor? bias, SymInt N, SymInt C, SymInt HxW, int group, float eps, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: group_norm_cpu, CUDA: group_norm_cuda}
  autogen: [functional]

- func: instance_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool use_input_stats, float momentum, float eps, bool cudnn_enabled) -> Tensor
  training_if: [running_mean, use_input_stats]
  needs: [_native_batch_norm_legit, _native_batch_norm_legit_no_training, native_group_norm]
