- family: factory
  formulas: aten_mini/ops/sequence_formulas.h

- func: empty.out(SymInt[] size, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  shared_impl: none
  autogen: {factory: memory_format}

- func: empty_strided(SymInt[] size, SymInt[] stride, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  dispatch: {Any: empty_strided}

- func: empty_strided.out(SymInt[] size, SymInt[] stride, *, Tensor(a!) out) -> Tensor(a!)

- func: empty_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  shared_impl: none
  autogen: [factory]

- func: new_empty.out(Tensor self, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  shared_impl: none
  autogen: [factory]
  variants: method

- func: full.out(SymInt[] size, Scalar fill_value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]

- func: full_like.out(Tensor self, Scalar fill_value, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]

- func: new_full.out(Tensor self, SymInt[] size, Scalar fill_value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]
  variants: method

- func: scalar_tensor.out(Scalar s, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]

- func: zeros.out(SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: full.out
  bind: {fill_value: 0.0}
  autogen: [factory]

- func: zeros_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: full_like.out
  bind: {fill_value: 0}
  autogen: [factory]

- func: new_zeros.out(Tensor self, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: new_full.out
  bind: {fill_value: 0}
  autogen: [factory]
  variants: method

- func: ones.out(SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: full.out
  bind: {fill_value: 1.0}
  autogen: [factory]

- func: ones_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: full_like.out
  bind: {fill_value: 1}
  autogen: [factory]

- func: new_ones.out(Tensor self, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: new_full.out
  bind: {fill_value: 1}
  autogen: [factory]
  variants: method

- func: arange.out(Scalar end, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: arange.start_out
  bind: {start: 0}
  autogen: [factory]

- func: arange.start(Scalar start, Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  alias_of: arange.start_step

- func: arange.start_out(Scalar start, Scalar end, Scalar step=1, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Arange, dtypes: numeric, meta: manual}

- func: arange.start_step(Scalar start, Scalar end, Scalar step=1, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  structured_delegate: arange.start_out
  cpp_no_default_args: [step]

- func: linspace.out(Scalar start, Scalar end, int steps, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Linspace, dtypes: all, meta: manual}
  autogen: [factory]

- func: linspace.Tensor_Tensor(Tensor start, Tensor end, int steps, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]

- func: linspace.Tensor_Scalar_out(Tensor start, Scalar end, int steps, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linspace.Tensor_Tensor_out
  autogen: [factory]

- func: linspace.Scalar_Tensor_out(Scalar start, Tensor end, int steps, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linspace.Tensor_Tensor_out
  autogen: [factory]

- func: eye.out(SymInt n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: eye.m_out
  bind: {m: n}
  autogen: [factory]

- func: eye.m(SymInt n, SymInt m, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  needs: [diagonal, zeros]

- func: logspace(Scalar start, Scalar end, int steps, float base=10., *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  needs: [linspace, pow]

- func: logspace.Tensor_Tensor(Tensor start, Tensor end, int steps, float base=10., *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]

- func: logspace.Tensor_Scalar_out(Tensor start, Scalar end, int steps, float base=10., *, Tensor(a!) out) -> Tensor(a!)
  alias_of: logspace.Tensor_Tensor_out
  autogen: [factory]

- func: logspace.Scalar_Tensor_out(Scalar start, Tensor end, int steps, float base=10., *, Tensor(a!) out) -> Tensor(a!)
  alias_of: logspace.Tensor_Tensor_out
  autogen: [factory]

- func: new_empty_strided(Tensor self, SymInt[] size, SymInt[] stride, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  variants: method

- func: empty_permuted(SymInt[] size, int[] physical_layout, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]

- func: hamming_window.periodic_alpha_beta(int window_length, bool periodic, float alpha, float beta, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  needs: [add, arange, cos, mul, ones]

- func: hamming_window.periodic_alpha_out(int window_length, bool periodic, float alpha, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: hamming_window.periodic_alpha_beta_out
  bind: {beta: 0.46}
  autogen: [factory]

- func: hamming_window.periodic_out(int window_length, bool periodic, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: hamming_window.periodic_alpha_beta_out
  bind: {alpha: 0.54, beta: 0.46}
  autogen: [factory]

- func: hamming_window.out(int window_length, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: hamming_window.periodic_alpha_beta_out
  bind: {periodic: True, alpha: 0.54, beta: 0.46}
  autogen: [factory]

- func: hann_window.periodic_out(int window_length, bool periodic, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: hamming_window.periodic_alpha_beta_out
  bind: {alpha: 0.5, beta: 0.5}
  autogen: [factory]

- func: hann_window.out(int window_length, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: hamming_window.periodic_alpha_beta_out
  bind: {periodic: True, alpha: 0.5, beta: 0.5}
  autogen: [factory]

- func: blackman_window.periodic(int window_length, bool periodic, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  needs: [arange, cos, mul, ones, rsub]

- func: blackman_window.out(int window_length, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: blackman_window.periodic_out
  bind: {periodic: True}
  autogen: [factory]

- func: tril_indices.out(int row, int col, int offset=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: tril_indices_cpu, CUDA: tril_indices_cuda}
  autogen: [factory]
  default_dtype: long

- func: triu_indices.out(int row, int col, int offset=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: triu_indices_cpu, CUDA: triu_indices_cuda}
  autogen: [factory]
  default_dtype: long
