- family: join
  formulas: aten_mini/ops/rearrange_formulas.h

- func: cat.out(Tensor[] tensors, int dim=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: cat_cpu, CUDA: cat_cuda}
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
  complex: True
  element: {formula: Flip, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [cat]

- func: tril.out(Tensor self, SymInt diagonal=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: tril_cpu, CUDA: tril_cuda}
  autogen: [functional, inplace]
  variants: function, method

- func: triu.out(Tensor self, SymInt diagonal=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: triu_cpu, CUDA: triu_cuda}
  autogen: [functional, inplace]
  variants: function, method

- func: constant_pad_nd.out(Tensor self, SymInt[] pad, Scalar value=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  element: {formula: Pad, dtypes: all, meta: manual}
  autogen: [functional]

- func: pad.out(Tensor self, SymInt[] pad, str mode="constant", float? value=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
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

- func: hstack(Tensor[] tensors) -> Tensor
  needs: [cat, unsqueeze]

- func: hstack.out(Tensor[] tensors, *, Tensor(a!) out) -> Tensor(a!)
  needs: [cat, unsqueeze]

- func: vstack(Tensor[] tensors) -> Tensor
  needs: [cat, unsqueeze]

- func: vstack.out(Tensor[] tensors, *, Tensor(a!) out) -> Tensor(a!)
  needs: [cat, unsqueeze]

- func: dstack(Tensor[] tensors) -> Tensor
  needs: [cat, unsqueeze]

- func: dstack.out(Tensor[] tensors, *, Tensor(a!) out) -> Tensor(a!)
  needs: [cat, unsqueeze]

- func: column_stack(Tensor[] tensors) -> Tensor
  needs: [cat, unsqueeze]

- func: column_stack.out(Tensor[] tensors, *, Tensor(a!) out) -> Tensor(a!)
  needs: [cat, unsqueeze]

- func: tile(Tensor self, SymInt[] dims) -> Tensor
  variants: function, method
  needs: [repeat]

- func: repeat_interleave.self_Tensor(Tensor self, Tensor repeats, int? dim=None, *, SymInt? output_size=None) -> Tensor
  variants: function, method
  shape_depends_on_values: True
  needs: [index_select]

- func: repeat_interleave.Tensor(Tensor repeats, *, SymInt? output_size=None) -> Tensor
  autogen: [out]
  shape_depends_on_values: True
  needs: [_repeated_positions, sum]

- func: _repeated_positions.out(Tensor repeats, SymInt size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: repeated_positions_cpu, CUDA: repeated_positions_cuda}
  autogen: [functional]
  can_fail: values

- func: rot90(Tensor self, int k=1, int[] dims=[0, 1]) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [flip]

- func: fliplr(Tensor self) -> Tensor
  variants: function, method
  needs: [flip]

- func: flipud(Tensor self) -> Tensor
  variants: function, method
  needs: [flip]

- func: diag(Tensor self, int diagonal=0) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [diag_embed, diagonal]

- func: diag_embed(Tensor self, int offset=0, int dim1=-2, int dim2=-1) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [diagonal, new_zeros]

- func: diagflat(Tensor self, int offset=0) -> Tensor
  variants: function, method
  needs: [diag_embed]

- func: block_diag(Tensor[] tensors) -> Tensor
  autogen: [out]
  python_hides: function
  needs: [unsqueeze, zeros]

- func: kron(Tensor self, Tensor other) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [mul]

- func: cartesian_prod(Tensor[] tensors) -> Tensor
  may_alias: tensors
  python_hides: function
  needs: [meshgrid, stack]

- func: fill_diagonal_(Tensor(a!) self, Scalar fill_value, bool wrap=False) -> Tensor(a!)
  variants: method
  needs: [diagonal]

- func: pixel_unshuffle(Tensor self, int downscale_factor) -> Tensor
  autogen: [out]
  needs: [movedim]

- func: channel_shuffle(Tensor self, SymInt groups) -> Tensor
  autogen: [out]
  needs: [unflatten]

- func: one_hot(Tensor self, int num_classes=-1) -> Tensor
  python_module: nn
  shape_depends_on_values: True
  needs: [amax, new_zeros, scatter, unsqueeze]

- func: reflection_pad1d.out(Tensor self, SymInt[2] padding, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pad.out
  bind: {pad: padding, mode: '"reflect"'}
  autogen: [functional]
  python_hides: function

- func: reflection_pad2d.out(Tensor self, SymInt[4] padding, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pad.out
  bind: {pad: padding, mode: '"reflect"'}
  autogen: [functional]
  python_hides: function

- func: reflection_pad3d.out(Tensor self, SymInt[6] padding, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pad.out
  bind: {pad: padding, mode: '"reflect"'}
  autogen: [functional]
  python_hides: function

- func: replication_pad1d.out(Tensor self, SymInt[2] padding, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pad.out
  bind: {pad: padding, mode: '"replicate"'}
  autogen: [functional]
  python_hides: function

- func: replication_pad2d.out(Tensor self, SymInt[4] padding, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pad.out
  bind: {pad: padding, mode: '"replicate"'}
  autogen: [functional]
  python_hides: function

- func: replication_pad3d.out(Tensor self, SymInt[6] padding, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: pad.out
  bind: {pad: padding, mode: '"replicate"'}
  autogen: [functional]
  python_hides: function

- func: combinations.out(Tensor self, int r=2, bool with_replacement=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: combinations_cpu, CUDA: combinations_cuda}
  autogen: [functional]

- {synonym: concat, of: cat}
- {synonym: concatenate, of: cat}
- {synonym: row_stack, of: vstack}
