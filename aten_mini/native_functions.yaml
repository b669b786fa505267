# Every operator of the library. docs/operator-yaml.md explains the keys.

# What the library's own code calls outside kernels, so that a selective build always has it.
- always_needed: [_local_scalar_dense, _to_copy, as_strided, clone, contiguous, copy, empty, empty_strided, fill, item, mT, numpy_T, positive, reshape, reshape_as, scalar_tensor, select, slice, to, transpose, view, view_as]

- family: factory
  formulas: aten_mini/ops/sequence_formulas.h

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

- func: lift(Tensor self) -> Tensor
  alias_of: alias
  may_alias: self
  python_hides: function

- func: lift_fresh(Tensor(a) self) -> Tensor(a)
  alias_of: alias
  python_hides: function

- func: contiguous(Tensor(a) self, *, MemoryFormat memory_format=contiguous_format) -> Tensor(a)
  may_alias: self
  variants: method
  manual_cpp_binding: True

- func: _to_copy.out(Tensor self, *, bool non_blocking=False, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  shared_impl: copy
  autogen: [factory]

- func: to.device(Tensor(a) self, Device device, ScalarType dtype, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  may_alias: self
  alias_of: to.dtype_layout
  variants: method

- func: to.dtype(Tensor(a) self, ScalarType dtype, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  may_alias: self
  alias_of: to.dtype_layout
  variants: method

- func: to.other(Tensor(a) self, Tensor other, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  may_alias: self
  variants: method

- func: to.dtype_layout(Tensor(a) self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  may_alias: self
  variants: method

- func: type_as(Tensor self, Tensor other) -> Tensor
  may_alias: self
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

- func: item(Tensor self) -> Scalar
  variants: method
  python_hides: method

- func: is_nonzero(Tensor self) -> bool
  variants: function, method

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
  may_alias: self
  variants: function, method

- func: reshape_as(Tensor(a) self, Tensor other) -> Tensor(a)
  may_alias: self
  variants: method

# Files have these two where PyTorch's strides allowed a view, which ours may not.
- func: _unsafe_view(Tensor self, SymInt[] size) -> Tensor
  alias_of: reshape
  bind: {shape: size}
  may_alias: self

- func: _reshape_alias(Tensor(a) self, SymInt[] size, SymInt[] stride) -> Tensor(a)
  alias_of: reshape
  bind: {shape: size}
  may_alias: self

- func: flatten.using_ints(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a)
  may_alias: self
  variants: function, method

- func: unflatten.int(Tensor(a) self, int dim, SymInt[] sizes) -> Tensor(a)
  variants: function, method

- func: expand(Tensor(a) self, SymInt[] size, *, bool implicit=False) -> Tensor(a)
  dispatch: {Any: expand}
  autogen: [copy]
  variants: method

- func: expand_as(Tensor(a) self, Tensor other) -> Tensor(a)
  variants: method
  needs: [expand]

- func: broadcast_to(Tensor(a) self, SymInt[] size) -> Tensor(a)
  alias_of: expand
  variants: function, method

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

- func: swapaxes(Tensor(a) self, int axis0, int axis1) -> Tensor(a)
  alias_of: transpose.int
  bind: {dim0: axis0, dim1: axis1}
  autogen: [inplace]
  variants: function, method

- func: swapdims(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
  alias_of: transpose.int
  autogen: [inplace]
  variants: function, method

- func: numpy_T(Tensor(a) self) -> Tensor(a)
  variants: method
  python_hides: method
  needs: [permute]

- func: mT(Tensor(a) self) -> Tensor(a)
  variants: method
  python_hides: method

- func: positive(Tensor(a) self) -> Tensor(a)
  variants: function, method

- func: movedim.int(Tensor(a) self, int source, int destination) -> Tensor(a)
  alias_of: movedim.intlist
  variants: function, method

- func: movedim.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)
  variants: function, method
  needs: [alias, permute]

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

- {synonym: moveaxis, of: movedim}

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
  can_fail: integers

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

- func: rsub.Tensor_out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  alias_of: sub.out
  bind: {self: other, other: self}
  casts_output: False
  autogen: [functional]

- func: rsub.Scalar_out(Tensor self, Scalar other, Scalar alpha=1, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: sub.out
  bind: {self: other, other: self}
  casts_output: False
  autogen: [functional]

- func: floor_divide.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: div.out_mode
  bind: {rounding_mode: '"floor"'}
  autogen: {functional: default, inplace: Tensor}
  variants: function, method

- func: floor_divide.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: floor_divide.out
  casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: remainder.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Remainder, dtypes: numeric}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: integers

- func: remainder.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: remainder.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: remainder.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: remainder.Tensor_out
  casts_output: False
  autogen: [functional]

- func: fmod.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Fmod, dtypes: numeric}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: integers

- func: fmod.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fmod.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: pow.Tensor_Tensor_out(Tensor self, Tensor exponent, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Pow, dtypes: numeric}
  autogen: {functional: Tensor_Tensor, inplace: Tensor}
  variants: function, method

- func: pow.Tensor_Scalar_out(Tensor self, Scalar exponent, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Pow: all, Square: numeric, Cube: numeric, Sqrt: floating, Rsqrt: floating, Reciprocal: floating}
  autogen: {functional: Tensor_Scalar, inplace: Scalar}
  variants: function, method

- func: pow.Scalar_out(Scalar self, Tensor exponent, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pow.Tensor_Tensor_out
  autogen: [functional]

- func: atan2.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Atan2, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: maximum.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Maximum, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: minimum.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Minimum, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: lerp.Scalar_out(Tensor self, Tensor end, Scalar weight, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Lerp, dtypes: floating, promotion: none}
  autogen: [functional, inplace]
  variants: function, method

- func: lerp.Tensor_out(Tensor self, Tensor end, Tensor weight, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Lerp, dtypes: floating, casts_output: False, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: addcmul.out(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Addcmul, dtypes: numeric}
  autogen: [functional, inplace]
  variants: function, method

- func: addcdiv.out(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Addcdiv, dtypes: floating, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: clamp.out(Tensor self, Scalar? min=None, Scalar? max=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Clamp: all, Maximum: all, Minimum: all}
    casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: clamp.Tensor_out(Tensor self, Tensor? min=None, Tensor? max=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {Clamp: all, Maximum: all, Minimum: all}
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_min.out(Tensor self, Scalar min, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.out
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_min.Tensor_out(Tensor self, Tensor min, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_max.out(Tensor self, Scalar max, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.out
  autogen: [functional, inplace]
  variants: function, method

- func: clamp_max.Tensor_out(Tensor self, Tensor max, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: clamp.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: where.self_out(Tensor condition, Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Where, dtypes: all, casts_output: False, meta: manual}
  autogen: [functional]
  variants: function, method

- func: where.ScalarOther(Tensor condition, Tensor self, Scalar other) -> Tensor
  alias_of: where.self
  variants: function, method

- func: where.ScalarSelf(Tensor condition, Scalar self, Tensor other) -> Tensor
  alias_of: where.self

- func: where.Scalar(Tensor condition, Scalar self, Scalar other) -> Tensor
  alias_of: where.self

- func: masked_fill.Scalar_out(Tensor self, Tensor mask, Scalar value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: MaskedFill, dtypes: all, casts_output: False, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: masked_fill.Tensor_out(Tensor self, Tensor mask, Tensor value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: MaskedFill, dtypes: all, casts_output: False, meta: manual}
  dispatch: {CPU: masked_fill_tensor_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- {synonym: arctan2, of: atan2}
- {synonym: clip, of: clamp}
- {synonym: divide, of: div}
- {synonym: multiply, of: mul}
- {synonym: subtract, of: sub}
- {synonym: true_divide, of: div}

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

- {synonym: special_expit, of: sigmoid}
# These differ from dropout only in training mode.
- {synonym: alpha_dropout, of: dropout}
- {synonym: feature_dropout, of: dropout}
- {synonym: feature_alpha_dropout, of: dropout}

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

- func: mean.dtype_out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: mean.out
  bind: {dim: None}
  autogen: {functional: default}
  variants: function, method

- func: mean.out(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Mean, dtypes: floating}
  autogen: {functional: dim}
  variants: function, method

- func: prod.out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Product, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: prod.int_out(Tensor self, int dim, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Product, dtypes: all}
  autogen: {functional: dim_int}
  variants: function, method

- func: amax.out(Tensor self, int[1] dim=[], bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Largest, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: amin.out(Tensor self, int[1] dim=[], bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Smallest, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: max(Tensor self) -> Tensor
  alias_of: amax
  autogen: {out: unary_out}
  casts_output: True
  variants: function, method

- func: max.dim_max(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) max, Tensor(b!) max_values) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: max_cpu}
  autogen: {functional: dim}
  variants: function, method

- func: max.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: maximum.out
  autogen: {functional: other}
  variants: function, method

- func: min(Tensor self) -> Tensor
  alias_of: amin
  autogen: {out: unary_out}
  casts_output: True
  variants: function, method

- func: min.dim_min(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) min, Tensor(b!) min_indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: min_cpu}
  autogen: {functional: dim}
  variants: function, method

- func: min.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: minimum.out
  autogen: {functional: other}
  variants: function, method

- func: argmax.out(Tensor self, int? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: argmax_cpu}
  autogen: [functional]
  variants: function, method

- func: argmin.out(Tensor self, int? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: argmin_cpu}
  autogen: [functional]
  variants: function, method

- func: any.all_out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: any.dims_out
  autogen: {functional: default}
  variants: function, method

- func: any.out(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: any.dims_out
  autogen: {functional: dim}
  variants: function, method

- func: any.dims_out(Tensor self, int[]? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Any, dtypes: bool}
  autogen: [functional]
  variants: function, method
  cpp_no_default_args: [dim]

- func: all.all_out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: all.dims_out
  autogen: {functional: default}
  variants: function, method

- func: all.out(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: all.dims_out
  autogen: {functional: dim}
  variants: function, method

- func: all.dims_out(Tensor self, int[]? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: All, dtypes: bool}
  autogen: [functional]
  variants: function, method
  cpp_no_default_args: [dim]

- func: var(Tensor self, bool unbiased=True) -> Tensor
  alias_of: var.correction
  bind: {correction: unbiased}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: var.out(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: var.correction_out
  bind: {correction: unbiased}
  autogen: {functional: dim}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: var.correction_out(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: var_cpu}
  autogen: [functional]
  variants: function, method

- func: var_mean(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
  alias_of: var_mean.correction
  bind: {correction: unbiased}
  cpp_no_default_args: [unbiased]

- func: var_mean.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
  alias_of: var_mean.correction
  bind: {correction: unbiased}
  cpp_no_default_args: [unbiased]

- func: var_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)
  needs: [mean, var]

- func: std(Tensor self, bool unbiased=True) -> Tensor
  alias_of: std.correction
  bind: {correction: unbiased}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: std.out(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: std.correction_out
  bind: {correction: unbiased}
  autogen: {functional: dim}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: std.correction_out(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: std_cpu}
  autogen: [functional]
  variants: function, method

- func: logsumexp.out(Tensor self, int[1] dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: logsumexp_cpu}
  autogen: [functional]
  variants: function, method

- func: linalg_vector_norm.out(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction:
    formulas: {EuclideanNorm: floating, PowerNorm: floating, AbsoluteSum: floating, NonzeroCount: floating, LargestMagnitude: floating, SmallestMagnitude: floating}
  autogen: [functional]
  python_module: linalg

- func: cumsum.out(Tensor self, int dim, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: cumsum_cpu}
  autogen: [functional, inplace]
  variants: function, method

- func: diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [cat, logical_xor, sub]

- func: sort.values(Tensor self, int dim=-1, bool descending=False, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  alias_of: sort.values_stable
  bind: {stable: True}
  autogen: {functional: default}
  variants: function, method

- func: sort.values_stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: sort_cpu}
  autogen: {functional: stable}
  variants: function, method

- func: topk.values(Tensor self, SymInt k, int dim=-1, bool largest=True, bool sorted=True, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: topk_cpu}
  autogen: [functional]
  variants: function, method

- {synonym: special_logsumexp, of: logsumexp}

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
  can_fail: values

- func: normal.Tensor_Tensor_out(Tensor mean, Tensor std, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  can_fail: values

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
  can_fail: values

- func: bernoulli.Tensor_out(Tensor self, Tensor p, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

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

- family: compare
  formulas: aten_mini/ops/compare_formulas.h

- func: eq.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Equal, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: eq.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: eq.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: ne.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: NotEqual, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: ne.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: ne.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: lt.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Less, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: lt.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: lt.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: le.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LessEqual, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: le.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: le.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: gt.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Greater, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: gt.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: gt.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: ge.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: GreaterEqual, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: ge.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: ge.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: isnan.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: IsNan, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: isinf.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: IsInf, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: isfinite.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: IsFinite, dtypes: all, predicate: True, casts_output: False}
  autogen: [functional]
  variants: function, method

- func: logical_and.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalAnd, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: logical_or.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalOr, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: logical_xor.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalXor, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: logical_not.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: LogicalNot, dtypes: all, predicate: True}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_and.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BitwiseAnd, dtypes: integral}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_and.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_and.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_and.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_and.Tensor_out
  casts_output: False
  autogen: [functional]

- func: bitwise_or.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BitwiseOr, dtypes: integral}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_or.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_or.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_or.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_or.Tensor_out
  casts_output: False
  autogen: [functional]

- func: bitwise_xor.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: BitwiseXor, dtypes: integral}
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_xor.Scalar_out(Tensor self, Scalar other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_xor.Tensor_out
  autogen: [functional, inplace]
  variants: function, method

- func: bitwise_xor.Scalar_Tensor_out(Scalar self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: bitwise_xor.Tensor_out
  casts_output: False
  autogen: [functional]

- func: bitwise_not.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {BitwiseNot: integer, BoolNot: bool}
    casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: equal(Tensor self, Tensor other) -> bool
  variants: function, method
  needs: [all, eq]

- func: isclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, bool equal_nan=False) -> Tensor
  variants: function, method
  needs: [abs, add, bitwise_and, bitwise_or, eq, isfinite, isnan, le, mul, sub]

- func: allclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, bool equal_nan=False) -> bool
  variants: function, method
  needs: [all, isclose]

- {synonym: greater, of: gt}
- {synonym: greater_equal, of: ge}
- {synonym: less, of: lt}
- {synonym: less_equal, of: le}
- {synonym: not_equal, of: ne}
- {synonym: __and__, of: bitwise_and}
- {synonym: __or__, of: bitwise_or}
- {synonym: __xor__, of: bitwise_xor}

- family: unary
  formulas: aten_mini/ops/unary_formulas.h

- func: abs.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Abs, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: neg.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Neg, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: floor.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Floor, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: ceil.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Ceil, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: round.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Round, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: trunc.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Trunc, dtypes: numeric, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: sign.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sign, dtypes: all, casts_output: False}
  autogen: [functional, inplace]
  variants: function, method

- func: round.decimals_out(Tensor self, *, int decimals, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise:
    formulas: {RoundToFraction: floating, RoundToMultiple: floating, Round: numeric}
    casts_output: False
  autogen: [functional, inplace]
  variants: function, method

- func: special_round.out(Tensor self, *, int decimals=0, Tensor(a!) out) -> Tensor(a!)
  alias_of: round.decimals_out
  autogen: [functional]
  python_module: special

- func: nan_to_num.out(Tensor self, float? nan=None, float? posinf=None, float? neginf=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: NanToNum, dtypes: all, casts_output: False, meta: manual}
  autogen: [functional, inplace]
  variants: function, method

- func: square.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pow.Tensor_Scalar_out
  bind: {exponent: 2}
  autogen: [functional, inplace]
  variants: function, method

- func: reciprocal.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Reciprocal, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sqrt.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sqrt, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: rsqrt.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Rsqrt, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: exp.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Exp, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: expm1.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Expm1, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log1p.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log1p, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log2.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log2, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: log10.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Log10, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sin.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sin, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: cos.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Cos, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: tan.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Tan, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: asin.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Asin, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: acos.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Acos, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: atan.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Atan, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: sinh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Sinh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: cosh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Cosh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: tanh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Tanh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: asinh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Asinh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: acosh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Acosh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: atanh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Atanh, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- func: erf.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  pointwise: {formula: Erf, dtypes: floating, promotion: float}
  autogen: [functional, inplace]
  variants: function, method

- {synonym: absolute, of: abs}
- {synonym: arccos, of: acos}
- {synonym: arccosh, of: acosh}
- {synonym: arcsin, of: asin}
- {synonym: arcsinh, of: asinh}
- {synonym: arctan, of: atan}
- {synonym: arctanh, of: atanh}
- {synonym: fix, of: trunc}
- {synonym: negative, of: neg}
- {synonym: special_erf, of: erf}
- {synonym: special_expm1, of: expm1}
- {synonym: special_log1p, of: log1p}

- family: join
  formulas: aten_mini/ops/rearrange_formulas.h

- func: cat.out(Tensor[] tensors, int dim=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: cat_cpu}
  autogen: [functional]

- func: stack(Tensor[] tensors, int dim=0) -> Tensor
  needs: [cat, unsqueeze]

- func: stack.out(Tensor[] tensors, int dim=0, *, Tensor(a!) out) -> Tensor(a!)
  needs: [cat, unsqueeze]

- func: repeat(Tensor self, SymInt[] repeats) -> Tensor
  autogen: [out]
  variants: method
  needs: [expand]

- func: repeat_interleave.self_int(Tensor self, SymInt repeats, int? dim=None, *, SymInt? output_size=None) -> Tensor
  variants: function, method
  needs: [expand, flatten, unsqueeze]

- func: flip.out(Tensor self, int[] dims, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Flip, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [cat]

- func: tril.out(Tensor self, SymInt diagonal=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: tril_cpu}
  autogen: [functional, inplace]
  variants: function, method

- func: triu.out(Tensor self, SymInt diagonal=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: triu_cpu}
  autogen: [functional, inplace]
  variants: function, method

- func: constant_pad_nd.out(Tensor self, SymInt[] pad, Scalar value=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Pad, dtypes: all, meta: manual}
  autogen: [functional]

- func: pad.out(Tensor self, SymInt[] pad, str mode="constant", float? value=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Pad, dtypes: all, meta: manual}
  autogen: [functional]
  python_module: nn

- func: pixel_shuffle(Tensor self, int upscale_factor) -> Tensor
  autogen: [out]
  needs: [movedim, unflatten]

- func: slice_scatter(Tensor self, Tensor src, int dim=0, SymInt? start=None, SymInt? end=None, SymInt step=1) -> Tensor
  autogen: [out]
  variants: function, method

- func: select_scatter(Tensor self, Tensor src, int dim, SymInt index) -> Tensor
  autogen: [out]
  variants: function, method

- func: diagonal_scatter(Tensor self, Tensor src, int offset=0, int dim1=0, int dim2=1) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [diagonal]

- func: as_strided_scatter(Tensor self, Tensor src, SymInt[] size, SymInt[] stride, SymInt? storage_offset=None) -> Tensor
  autogen: [out]
  variants: function, method

- {synonym: concat, of: cat}
- {synonym: concatenate, of: cat}

- family: index
  formulas: aten_mini/ops/index_formulas.h

- func: _index_dims.out(Tensor self, Tensor[] indices, int[] dims, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

- func: _index_put_dims.out(Tensor self, Tensor[] indices, int[] dims, Tensor values, bool accumulate, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_put_cpu}
  autogen: [functional, inplace]
  python_hides: function
  can_fail: values

- func: index.Tensor(Tensor self, Tensor?[] indices) -> Tensor
  autogen: [out]
  variants: function, method
  python_hides: function, method
  shape_depends_on_values: True
  needs: [_index_dims, nonzero, unbind]

- func: index_put(Tensor self, Tensor?[] indices, Tensor values, bool accumulate=False) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [_index_put_dims, masked_fill, nonzero, unbind]

- func: index_put_(Tensor(a!) self, Tensor?[] indices, Tensor values, bool accumulate=False) -> Tensor(a!)
  variants: function, method
  needs: [_index_put_dims, masked_fill, nonzero, unbind]

- func: index_select.out(Tensor self, int dim, Tensor index, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_select_cpu}
  autogen: [functional]
  variants: function, method
  can_fail: values
  needs: [_packed_rows]

- func: index_add.out(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_add_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: index_copy.out(Tensor self, int dim, Tensor index, Tensor source, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_copy_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: gather.out(Tensor self, int dim, Tensor index, *, bool sparse_grad=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  element: {formula: Gather, dtypes: all, meta: manual}
  dispatch: {CPU: gather_cpu}
  autogen: [functional]
  variants: function, method
  can_fail: values

- func: scatter.src_out(Tensor self, int dim, Tensor index, Tensor src, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter.value_out(Tensor self, int dim, Tensor index, Scalar value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_value_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter.reduce_out(Tensor self, int dim, Tensor index, Tensor src, *, str reduce, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_reduce_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter.value_reduce_out(Tensor self, int dim, Tensor index, Scalar value, *, str reduce, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_value_reduce_cpu}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter_add.out(Tensor self, int dim, Tensor index, Tensor src, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: scatter.reduce_out
  bind: {reduce: '"add"'}
  autogen: [functional, inplace]
  variants: function, method

- func: embedding(Tensor weight, Tensor indices, SymInt padding_idx=-1, bool scale_grad_by_freq=False, bool sparse=False) -> Tensor
  autogen: [out]
  needs: [index_select]

- func: nonzero(Tensor self) -> Tensor
  dispatch: {CPU: nonzero_cpu, Meta: nonzero_meta}
  autogen: [out]
  variants: function, method
  python_hides: function, method
  shape_depends_on_values: True

- func: where(Tensor condition) -> Tensor[]
  shape_depends_on_values: True
  needs: [nonzero, unbind, unsqueeze]

- {synonym: _unsafe_index, of: index}
- {synonym: _unsafe_index_put, of: index_put}

- family: normalize

- func: softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  variants: function, method
  needs: [_softmax]

- func: softmax.int_out(Tensor self, int dim, ScalarType? dtype=None, *, Tensor(a!) out) -> Tensor(a!)
  needs: [_softmax]

- func: _softmax.out(Tensor self, int dim, bool half_to_float, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: softmax_cpu}
  autogen: [functional]

- func: log_softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  variants: function, method
  needs: [_log_softmax]

- func: log_softmax.int_out(Tensor self, int dim, ScalarType? dtype=None, *, Tensor(a!) out) -> Tensor(a!)
  needs: [_log_softmax]

- func: _log_softmax.out(Tensor self, int dim, bool half_to_float, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: log_softmax_cpu}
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
  dispatch: {CPU: layer_norm_cpu}
  autogen: [functional]

- func: rms_norm.out(Tensor input, SymInt[] normalized_shape, Tensor? weight=None, float? eps=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: rms_norm_cpu}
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
  dispatch: {CPU: batch_norm_by_batch_cpu}
  autogen: [functional]

- func: _native_batch_norm_legit_no_training.out(Tensor input, Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, float momentum, float eps, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: batch_norm_cpu}
  autogen: [functional]
  needs: [add, mul, neg, rsqrt]

- func: group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None, float eps=1e-05, bool cudnn_enabled=True) -> Tensor
  needs: [native_group_norm]

- func: native_group_norm.out(Tensor input, Tensor? weight, Tensor? bias, SymInt N, SymInt C, SymInt HxW, int group, float eps, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: group_norm_cpu}
  autogen: [functional]

- func: instance_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool use_input_stats, float momentum, float eps, bool cudnn_enabled) -> Tensor
  training_if: [running_mean, use_input_stats]
  needs: [_native_batch_norm_legit, _native_batch_norm_legit_no_training, native_group_norm]

- family: matmul

- func: mm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: mm_cpu}
  autogen: [functional]
  variants: function, method
  needs: [addmm]

- func: bmm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: bmm_cpu}
  autogen: [functional]
  variants: function, method

- func: addmm.out(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: addmm_cpu}
  autogen: [functional, inplace]
  variants: function, method
  needs: [_pack_linear, _packed_linear]

- func: baddbmm.out(Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: baddbmm_cpu}
  autogen: [functional, inplace]
  variants: function, method

- func: mm.dtype_out(Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: mm_dtype_cpu}
  autogen: [functional]

- func: bmm.dtype_out(Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: bmm_dtype_cpu}
  autogen: [functional]

- func: addmm.dtype_out(Tensor self, Tensor mat1, Tensor mat2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: addmm_dtype_cpu}
  autogen: [functional]

- func: baddbmm.dtype_out(Tensor self, Tensor batch1, Tensor batch2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: baddbmm_dtype_cpu}
  autogen: [functional]

- func: matmul(Tensor self, Tensor other) -> Tensor
  variants: function, method
  needs: [bmm, expand, mm, squeeze, unsqueeze]

- func: matmul.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  needs: [bmm, expand, mm, squeeze, unsqueeze]

- func: outer(Tensor self, Tensor vec2) -> Tensor
  variants: function, method
  needs: [mul, unsqueeze]

- func: outer.out(Tensor self, Tensor vec2, *, Tensor(a!) out) -> Tensor(a!)
  needs: [mul, unsqueeze]

- func: linear(Tensor input, Tensor weight, Tensor? bias=None) -> Tensor
  autogen: [out]
  python_module: nn
  needs: [add, addmm, bmm, expand, mm, squeeze, t, unsqueeze]

- func: einsum(str equation, Tensor[] tensors, *, int[]? path=None) -> Tensor
  may_alias: tensors
  python_hides: function
  needs: [bmm, diagonal, expand, movedim, mul, permute, squeeze, sum]

- func: scaled_dot_product_attention.out(Tensor query, Tensor key, Tensor value, Tensor? attn_mask=None, float dropout_p=0., bool is_causal=False, *, float? scale=None, bool enable_gqa=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: attention_cpu}
  autogen: [functional]
  python_module: nn
  training_if: [dropout_p]

- func: _scaled_dot_product_flash_attention_for_cpu(Tensor query, Tensor key, Tensor value, float dropout_p=0., bool is_causal=False, *, Tensor? attn_mask=None, float? scale=None) -> (Tensor output, Tensor logsumexp)
  training_if: [dropout_p]
  needs: [add, bmm, eq, expand, logsumexp, masked_fill, mm, mul, new_full, repeat_interleave, scaled_dot_product_attention, squeeze, triu, unsqueeze]

- {synonym: ger, of: outer}
- {synonym: linalg_matmul, of: matmul}

- family: convolve

- func: convolution.out(Tensor input, Tensor weight, Tensor? bias, SymInt[] stride, SymInt[] padding, SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: convolution_cpu}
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
  dispatch: {CPU: max_pool2d_cpu}
  autogen: [functional]

- func: max_pool2d_with_indices.out(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, int[2] dilation=1, bool ceil_mode=False, *, Tensor(a!) out, Tensor(b!) indices) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: max_pool2d_with_indices_cpu}
  autogen: [functional]
  python_hides: function

- func: avg_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=[0], bool ceil_mode=False, bool count_include_pad=True) -> Tensor
  autogen: [out]
  needs: [avg_pool2d, squeeze, unsqueeze]

- func: avg_pool2d.out(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: avg_pool2d_cpu}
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
  dispatch: {CPU: adaptive_avg_pool2d_cpu}
  autogen: [functional]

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
