- family: index
  formulas: aten_mini/ops/index_formulas.h

- func: _index_dims.out(Tensor self, Tensor[] indices, int[] dims, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: index_cpu, CUDA: index_cuda}
  autogen: [functional]
  python_hides: function
  can_fail: values

- func: _index_put_dims.out(Tensor self, Tensor[] indices, int[] dims, Tensor values, bool accumulate, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: index_put_cpu, CUDA: index_put_cuda}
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
  complex: True
  dispatch: {CPU: index_select_cpu, CUDA: index_select_cuda}
  autogen: [functional]
  variants: function, method
  can_fail: values
  needs: [_packed_rows]

- func: index_add.out(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_add_cpu, CUDA: index_add_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: index_copy.out(Tensor self, int dim, Tensor index, Tensor source, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: index_copy_cpu, CUDA: index_copy_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: gather.out(Tensor self, int dim, Tensor index, *, bool sparse_grad=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  element: {formula: Gather, dtypes: all, meta: manual}
  dispatch: {CPU: gather_cpu}
  autogen: [functional]
  variants: function, method
  can_fail: values

- func: scatter.src_out(Tensor self, int dim, Tensor index, Tensor src, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: scatter_cpu, CUDA: scatter_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter.value_out(Tensor self, int dim, Tensor index, Scalar value, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: scatter_value_cpu, CUDA: scatter_value_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter.reduce_out(Tensor self, int dim, Tensor index, Tensor src, *, str reduce, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_reduce_cpu, CUDA: scatter_reduce_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: scatter.value_reduce_out(Tensor self, int dim, Tensor index, Scalar value, *, str reduce, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_value_reduce_cpu, CUDA: scatter_value_reduce_cuda}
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
  dispatch: {CPU: nonzero_cpu, CUDA: nonzero_cuda, Meta: nonzero_meta}
  autogen: [out]
  variants: function, method
  python_hides: function, method
  shape_depends_on_values: True

- func: where(Tensor condition) -> Tensor[]
  shape_depends_on_values: True
  needs: [nonzero, unbind, unsqueeze]

- func: scatter_reduce.two_out(Tensor self, int dim, Tensor index, Tensor src, str reduce, *, bool include_self=True, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: scatter_reduce_two_cpu, CUDA: scatter_reduce_two_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: index_reduce.out(Tensor self, int dim, Tensor index, Tensor source, str reduce, *, bool include_self=True, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: index_reduce_cpu, CUDA: index_reduce_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: index_fill.int_Scalar(Tensor self, int dim, Tensor index, Scalar value) -> Tensor
  autogen: [out]
  variants: function, method

- func: index_fill.int_Tensor(Tensor self, int dim, Tensor index, Tensor value) -> Tensor
  autogen: [out]
  variants: function, method

- func: index_fill_.int_Scalar(Tensor(a!) self, int dim, Tensor index, Scalar value) -> Tensor(a!)
  variants: method
  needs: [_index_put_dims, new_full, unsqueeze]

- func: index_fill_.int_Tensor(Tensor(a!) self, int dim, Tensor index, Tensor value) -> Tensor(a!)
  variants: method
  needs: [_index_put_dims]

- func: masked_select(Tensor self, Tensor mask) -> Tensor
  dispatch: {CPU: masked_select_cpu, CUDA: masked_select_cuda, Meta: masked_select_meta}
  autogen: [out]
  variants: function, method
  shape_depends_on_values: True

- func: masked_scatter.out(Tensor self, Tensor mask, Tensor source, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: masked_scatter_cpu, CUDA: masked_scatter_cuda}
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: take(Tensor self, Tensor index) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [_index_dims]

- func: take_along_dim(Tensor self, Tensor indices, int? dim=None) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [add, expand, gather, lt]

- func: put(Tensor self, Tensor index, Tensor source, bool accumulate=False) -> Tensor
  autogen: [out]
  variants: function, method

- func: put_(Tensor(a!) self, Tensor index, Tensor source, bool accumulate=False) -> Tensor(a!)
  variants: method
  needs: [_index_put_dims]

- func: argwhere(Tensor self) -> Tensor
  alias_of: nonzero
  variants: function, method

- func: nonzero_static.out(Tensor self, *, SymInt size, int fill_value=-1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: nonzero_static_cpu, CUDA: nonzero_static_cuda}
  autogen: [functional]
  variants: function, method

- func: embedding_bag(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False, int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False) -> (Tensor, Tensor, Tensor, Tensor)
  alias_of: _embedding_bag_forward_only

- func: embedding_bag.padding_idx(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq, int mode, bool sparse, Tensor? per_sample_weights, bool include_last_offset, int? padding_idx) -> (Tensor, Tensor, Tensor, Tensor)
  needs: [_embedding_bag_forward_only]

- func: _embedding_bag.out(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False, int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False, int padding_idx=-1, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2, Tensor(d!) out3) -> (Tensor(a!), Tensor(b!), Tensor(c!), Tensor(d!))
  structured: True
  dispatch: {CPU: embedding_bag_cpu, CUDA: embedding_bag_cuda}
  autogen: [functional]
  can_fail: values

- func: _embedding_bag_forward_only.out(Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq=False, int mode=0, bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False, int padding_idx=-1, *, Tensor(a!) out0, Tensor(b!) out1, Tensor(c!) out2, Tensor(d!) out3) -> (Tensor(a!), Tensor(b!), Tensor(c!), Tensor(d!))
  structured: True
  dispatch: {CPU: embedding_bag_forward_only_cpu, CUDA: embedding_bag_forward_only_cuda}
  autogen: [functional]
  can_fail: values

- {synonym: _unsafe_index, of: index}
- {synonym: _unsafe_index_put, of: index_put}
