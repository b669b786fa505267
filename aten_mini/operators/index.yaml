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
