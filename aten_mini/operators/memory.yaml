- family: memory

- func: resize_(Tensor(a!) self, SymInt[] size, *, MemoryFormat? memory_format=None) -> Tensor(a!)
  dispatch: {Any: resize_}
  variants: method

- func: resize(Tensor self, SymInt[] size, *, MemoryFormat? memory_format=None) -> Tensor
  autogen: [out]
  python_hides: function

- func: copy.out(Tensor self, Tensor src, bool non_blocking=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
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
  complex: True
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
  complex: True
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
  complex: True
  structured_inherits: TensorIteratorBase
  shared_impl: fill
  autogen: [functional, inplace]
  variants: function, method
  python_hides: method

- func: fill.Tensor_out(Tensor self, Tensor value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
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
