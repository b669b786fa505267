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
