- family: matmul

- func: mm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: mm_cpu, CUDA: mm_cuda}
  autogen: [functional]
  variants: function, method
  needs: [addmm]

- func: bmm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: bmm_cpu, CUDA: bmm_cuda}
  autogen: [functional]
  variants: function, method
  needs: [mm]

- func: addmm.out(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: addmm_cpu, CUDA: addmm_cuda}
  autogen: [functional, inplace]
  variants: function, method
  needs: [_pack_linear, _packed_linear]

- func: _int_mm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: int_mm_cpu, CUDA: int_mm_cuda}
  autogen: [functional]
  needs: [_pack_narrow]

- func: baddbmm.out(Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: baddbmm_cpu, CUDA: baddbmm_cuda}
  autogen: [functional, inplace]
  variants: function, method

- func: mm.dtype_out(Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: mm_dtype_cpu, CUDA: mm_dtype_cuda}
  autogen: [functional]

- func: bmm.dtype_out(Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: bmm_dtype_cpu, CUDA: bmm_dtype_cuda}
  autogen: [functional]

- func: addmm.dtype_out(Tensor self, Tensor mat1, Tensor mat2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: addmm_dtype_cpu, CUDA: addmm_dtype_cuda}
  autogen: [functional]

- func: baddbmm.dtype_out(Tensor self, Tensor batch1, Tensor batch2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: baddbmm_dtype_cpu, CUDA: baddbmm_dtype_cuda}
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
  dispatch: {CPU: attention_cpu, CUDA: attention_cuda}
  autogen: [functional]
  python_module: nn
  training_if: [dropout_p]

- func: _scaled_dot_product_flash_attention_for_cpu(Tensor query, Tensor key, Tensor value, float dropout_p=0., bool is_causal=False, *, Tensor? attn_mask=None, float? scale=None) -> (Tensor output, Tensor logsumexp)
  training_if: [dropout_p]
  needs: [add, bmm, eq, expand, logsumexp, masked_fill, mm, mul, new_full, repeat_interleave, scaled_dot_product_attention, squeeze, triu, unsqueeze]

- func: dot.out(Tensor self, Tensor tensor, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: dot_cpu, CUDA: dot_cuda}
  autogen: [functional]
  variants: function, method

- func: vdot(Tensor self, Tensor other) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [conj, dot]

- func: mv(Tensor self, Tensor vec) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [matmul]

- func: addmv(Tensor self, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [addmm, squeeze, unsqueeze]

- func: addmv_(Tensor(a!) self, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
  variants: method

- func: addr(Tensor self, Tensor vec1, Tensor vec2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [addcmul, mul, unsqueeze]

- func: addr_(Tensor(a!) self, Tensor vec1, Tensor vec2, *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
  variants: method

- func: addbmm(Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [addmm]

- func: addbmm_(Tensor(a!) self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
  variants: method

- func: inner(Tensor self, Tensor other) -> Tensor
  variants: function, method
  needs: [mm, mul, sum]

- func: inner.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)

- func: tensordot(Tensor self, Tensor other, int[] dims_self, int[] dims_other) -> Tensor
  autogen: [out]
  python_hides: function
  needs: [mm, permute, sum]

- func: bilinear(Tensor input1, Tensor input2, Tensor weight, Tensor? bias=None) -> Tensor
  needs: [add, bmm, linear]

- func: cross(Tensor self, Tensor other, int? dim=None) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [linalg_cross]

- func: linalg_cross.out(Tensor self, Tensor other, *, int dim=-1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: cross_cpu, CUDA: cross_cuda}
  autogen: [functional]
  python_module: linalg

- func: linalg_vecdot(Tensor x, Tensor y, *, int dim=-1) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [mul, sum]

- func: linalg_multi_dot(Tensor[] tensors) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [mm, unsqueeze]

- func: _trilinear(Tensor i1, Tensor i2, Tensor i3, int[] expand1, int[] expand2, int[] expand3, int[] sumdim, int unroll_dim=1) -> Tensor
  needs: [einsum]

- {synonym: ger, of: outer}
- {synonym: linalg_matmul, of: matmul}
