# Every operator of the library. docs/operator-yaml.md explains the keys.

- family: factory

- func: empty.out(SymInt[] size, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  shared_impl: none
  autogen: {factory: memory_format}

- func: empty_strided(SymInt[] size, SymInt[] stride, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  dispatch: {Any: empty_strided}

- func: empty_strided.out(SymInt[] size, SymInt[] stride, *, Tensor(a!) out) -> Tensor(a!)

- func: empty_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  shared_impl: none
  autogen: [factory]

- func: new_empty.out(Tensor self, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  shared_impl: none
  autogen: [factory]
  variants: method

- func: full.out(SymInt[] size, Scalar fill_value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]

- func: full_like.out(Tensor self, Scalar fill_value, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]

- func: new_full.out(Tensor self, SymInt[] size, Scalar fill_value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [factory]
  variants: method

- func: scalar_tensor.out(Scalar s, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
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
  dispatch: {CPU: arange_cpu, CUDA: arange_cuda}

- func: arange.start_step(Scalar start, Scalar end, Scalar step=1, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  structured_delegate: arange.start_out
  cpp_no_default_args: [step]

- func: linspace.out(Scalar start, Scalar end, int steps, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: linspace_cpu, CUDA: linspace_cuda}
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

- family: memory

- func: resize_(Tensor(a!) self, SymInt[] size, *, MemoryFormat? memory_format=None) -> Tensor(a!)
  dispatch: {Any: resize_}
  variants: method

- func: resize(Tensor self, SymInt[] size, *, MemoryFormat? memory_format=None) -> Tensor
  autogen: [out]
  python_hides: function

- func: copy.out(Tensor self, Tensor src, bool non_blocking=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: copy

- func: copy(Tensor self, Tensor src, bool non_blocking=False) -> Tensor
  structured_delegate: copy.out
  python_hides: function

- func: copy_(Tensor(a!) self, Tensor src, bool non_blocking=False) -> Tensor(a!)
  structured_delegate: copy.out
  variants: method

- func: clone.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: copy
  autogen: [functional]
  variants: function, method

- func: lift_fresh_copy.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clone.out
  bind: {memory_format: contiguous_format}
  autogen: [functional]
  python_hides: function

- func: contiguous(Tensor(a) self, *, MemoryFormat memory_format=contiguous_format) -> Tensor(a)
  variants: method
  manual_cpp_binding: True

- func: _to_copy.out(Tensor self, *, bool non_blocking=False, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: copy
  autogen: [factory]

- func: to.device(Tensor(a) self, Device device, ScalarType dtype, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  alias_of: to.dtype_layout
  variants: method

- func: to.dtype(Tensor(a) self, ScalarType dtype, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  alias_of: to.dtype_layout
  variants: method

- func: to.other(Tensor(a) self, Tensor other, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  variants: method

- func: to.dtype_layout(Tensor(a) self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  variants: method

- func: type_as(Tensor self, Tensor other) -> Tensor
  variants: method

- func: fill.Scalar_out(Tensor self, Scalar value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [functional, inplace]
  variants: function, method
  python_hides: method

- func: fill.Tensor_out(Tensor self, Tensor value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: copy
  autogen: [functional, inplace]
  variants: function, method
  python_hides: method

- func: zero.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fill.Scalar_out
  bind: {value: 0}
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: _local_scalar_dense(Tensor self) -> Scalar
  dispatch: {CPU: local_scalar_cpu, CUDA: local_scalar_cuda, Meta: local_scalar_meta}

- family: view

- func: alias(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: alias}
  autogen: [copy]
  variants: function, method
  python_hides: function, method

- func: detach(Tensor(a) self) -> Tensor(a)
  alias_of: alias
  autogen: [inplace, copy]
  variants: function, method

- func: as_strided(Tensor(a) self, SymInt[] size, SymInt[] stride, SymInt? storage_offset=None) -> Tensor(a)
  dispatch: {Any: as_strided}
  autogen: [inplace, copy]
  variants: function, method

- func: view(Tensor(a) self, SymInt[] size) -> Tensor(a)
  dispatch: {Any: view}
  autogen: [copy]
  copy_of: reshape
  variants: method

- func: view.dtype(Tensor(a) self, ScalarType dtype) -> Tensor(a)
  dispatch: {Any: view}
  autogen: [copy]
  variants: method

- func: view_as(Tensor(a) self, Tensor other) -> Tensor(a)
  variants: method

- func: reshape(Tensor(a) self, SymInt[] shape) -> Tensor(a)
  variants: function, method

- func: reshape_as(Tensor(a) self, Tensor other) -> Tensor(a)
  variants: method

- func: flatten.using_ints(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a)
  variants: function, method

- func: unflatten.int(Tensor(a) self, int dim, SymInt[] sizes) -> Tensor(a)
  variants: function, method

- func: expand(Tensor(a) self, SymInt[] size, *, bool implicit=False) -> Tensor(a)
  dispatch: {Any: expand}
  autogen: [copy]
  variants: method

- func: expand_as(Tensor(a) self, Tensor other) -> Tensor(a)
  variants: method

- func: permute(Tensor(a) self, int[] dims) -> Tensor(a)
  dispatch: {Any: permute}
  autogen: [copy]
  variants: function, method

- func: transpose.int(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
  dispatch: {Any: transpose}
  autogen: {inplace: default, copy: int}
  variants: function, method

- func: t(Tensor(a) self) -> Tensor(a)
  autogen: [inplace, copy]
  variants: function, method

- func: movedim.int(Tensor(a) self, int source, int destination) -> Tensor(a)
  alias_of: movedim.intlist
  variants: function, method

- func: movedim.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)
  variants: function, method

- func: select.int(Tensor(a) self, int dim, SymInt index) -> Tensor(a)
  dispatch: {Any: select}
  autogen: [copy]
  variants: function, method

- func: slice.Tensor(Tensor(a) self, int dim=0, SymInt? start=None, SymInt? end=None, SymInt step=1) -> Tensor(a)
  dispatch: {Any: slice}
  autogen: [copy]
  variants: function, method
  python_hides: function, method

- func: narrow(Tensor(a) self, int dim, SymInt start, SymInt length) -> Tensor(a)
  autogen: [copy]
  variants: function, method

- func: narrow.Tensor(Tensor(a) self, int dim, Tensor start, SymInt length) -> Tensor(a)
  variants: function, method

- func: diagonal(Tensor(a) self, int offset=0, int dim1=0, int dim2=1) -> Tensor(a)
  dispatch: {Any: diagonal}
  autogen: [copy]
  variants: function, method

- func: unfold(Tensor(a) self, int dimension, int size, int step) -> Tensor(a)
  dispatch: {Any: unfold}
  autogen: [copy]
  variants: method

- func: squeeze(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: squeeze}
  autogen: [inplace, copy]
  variants: function, method

- func: squeeze.dim(Tensor(a) self, int dim) -> Tensor(a)
  alias_of: squeeze.dims
  autogen: [inplace, copy]
  variants: function, method

- func: squeeze.dims(Tensor(a) self, int[] dim) -> Tensor(a)
  dispatch: {Any: squeeze}
  autogen: [inplace, copy]
  variants: function, method

- func: unsqueeze(Tensor(a) self, int dim) -> Tensor(a)
  dispatch: {Any: unsqueeze}
  autogen: [inplace, copy]
  variants: function, method

- func: split.Tensor(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]
  autogen: [copy]
  variants: function, method

- func: split.sizes(Tensor(a -> *) self, SymInt[] split_size, int dim=0) -> Tensor(a)[]
  alias_of: split_with_sizes
  bind: {split_sizes: split_size}
  variants: function, method

- func: split_with_sizes(Tensor(a -> *) self, SymInt[] split_sizes, int dim=0) -> Tensor(a)[]
  autogen: [copy]
  variants: function, method

- func: chunk(Tensor(a -> *) self, int chunks, int dim=0) -> Tensor(a)[]
  variants: function, method

- func: unbind.int(Tensor(a -> *) self, int dim=0) -> Tensor(a)[]
  autogen: [copy]
  variants: function, method

- family: binary
  formulas: aten_mini/ops/binary_formulas.h

- func: add.out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Add, dtypes: all, meta: manual, shortcut: True}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: add.Scalar_out(Tensor self, Scalar other, Scalar alpha=1, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: add.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: sub.out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Add, dtypes: all, meta: manual}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: sub.Scalar_out(Tensor self, Scalar other, Scalar alpha=1, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: sub.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: mul.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Mul, dtypes: all}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: mul.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: mul.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: div.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Div, dtypes: floating, promotion: float}
  autogen: {functional: Tensor, inplace: Tensor}
  variants: function, method

- func: div.out_mode(Tensor self, Tensor other, *, str? rounding_mode, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Div: floating, DivTrunc: numeric, DivFloor: numeric}
  autogen: {functional: Tensor_mode, inplace: Tensor_mode}
  variants: function, method

- func: div.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: div.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: div.Scalar_mode_out(Tensor self, Scalar other, *, str? rounding_mode, Tensor(a!) out) -> Tensor(a!)
  alias_of: div.out_mode
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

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

- family: reduce
  formulas: aten_mini/ops/reduce_formulas.h

- func: sum.out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: sum.IntList_out
  bind: {dim: None}
  casts_output: False
  autogen: [functional]
  variants: function, method

- func: sum.IntList_out(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Sum, dtypes: all}
  autogen: {functional: dim_IntList}
  variants: function, method

- family: upsample

- func: upsample_nearest1d.out(Tensor self, SymInt[1] output_size, float? scales=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  precomputed:
    - scales -> float step
  dispatch: {CPU: upsample_nearest1d_cpu, CUDA: upsample_nearest1d_cuda}
  autogen: [functional]
  python_hides: function

- func: upsample_nearest1d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor
  python_hides: function

- func: upsample_nearest1d_backward.grad_input(Tensor grad_output, SymInt[1] output_size, SymInt[3] input_size, float? scales=None, *, Tensor(a!) grad_input) -> Tensor(a!)
  structured: True
  precomputed:
    - scales -> float step
  dispatch: {CPU: upsample_nearest1d_backward_cpu, CUDA: upsample_nearest1d_backward_cuda}
  autogen: [functional]
  python_hides: function

- family: random

- func: normal.Tensor_float_out(Tensor mean, float std=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]

- func: normal.float_Tensor_out(float mean, Tensor std, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]

- func: normal.Tensor_Tensor_out(Tensor mean, Tensor std, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]

- func: normal.float_float_out(float mean, float std, SymInt[] size, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: normal.out(Tensor self, float mean=0., float std=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  cpp_no_default_args: [mean, std]

- func: normal_(Tensor(a!) self, float mean=0., float std=1., *, Generator? generator=None) -> Tensor(a!)
  structured_delegate: normal.out
  variants: method

- func: uniform.out(Tensor self, float from=0., float to=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  python_hides: function

- func: uniform_(Tensor(a!) self, float from=0., float to=1., *, Generator? generator=None) -> Tensor(a!)
  structured_delegate: uniform.out
  variants: method

- func: bernoulli.out(Tensor self, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  variants: function, method

- func: bernoulli.Tensor_out(Tensor self, Tensor p, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method

- func: bernoulli.float_out(Tensor self, float p=0.5, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  cpp_no_default_args: [p]

- func: bernoulli.p(Tensor self, float p, *, Generator? generator=None) -> Tensor
  structured_delegate: bernoulli.float_out
  variants: function, method

- func: bernoulli_.float(Tensor(a!) self, float p=0.5, *, Generator? generator=None) -> Tensor(a!)
  structured_delegate: bernoulli.float_out
  variants: method

- func: rand.out(SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: rand.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: rand.generator_out(SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randn.out(SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randn.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: randn.generator_out(SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  alias_of: normal.float_float_out
  bind: {mean: 0.0, std: 1.0}
  autogen: [factory]

- func: rand_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: rand_like.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: rand_like.generator_out(Tensor self, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randn_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: randn_like.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: randn_like.generator_out(Tensor self, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randint.out(SymInt high, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint.low_generator_out
  bind: {low: 0, generator: None}
  autogen: [factory]
  default_dtype: long

- func: randint.generator_out(SymInt high, SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint.low_generator_out
  bind: {low: 0}
  autogen: [factory]
  default_dtype: long

- func: randint.low_out(SymInt low, SymInt high, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint.low_generator_out
  bind: {generator: None}
  autogen: [factory]
  default_dtype: long

- func: randint.low_generator_out(SymInt low, SymInt high, SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]
  default_dtype: long

- func: randperm.out(SymInt n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randperm.generator_out
  bind: {generator: None}
  autogen: [factory]
  default_dtype: long

- func: randperm.generator_out(SymInt n, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: randperm_cpu}
  autogen: [factory]
  default_dtype: long
