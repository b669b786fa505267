- family: fused

- func: _grouped_mm.out(Tensor self, Tensor mat2, Tensor? offs=None, Tensor? bias=None, ScalarType? out_dtype=None, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: grouped_mm_cpu, CUDA: grouped_mm_cuda}
  autogen: [functional]
  can_fail: values
  needs: [_pack_linear, _packed_experts]

- func: _native_multi_head_attention(Tensor query, Tensor key, Tensor value, int embed_dim, int num_head, Tensor qkv_weight, Tensor qkv_bias, Tensor proj_weight, Tensor proj_bias, Tensor? mask=None, bool need_weights=True, bool average_attn_weights=True, int? mask_type=None) -> (Tensor, Tensor)
  needs: [all, linear, logical_not, masked_fill, matmul, mean, mul, narrow, scaled_dot_product_attention, softmax]

- func: _transformer_encoder_layer_fwd(Tensor src, int embed_dim, int num_heads, Tensor qkv_weight, Tensor qkv_bias, Tensor proj_weight, Tensor proj_bias, bool use_gelu, bool norm_first, float eps, Tensor norm_weight_1, Tensor norm_bias_1, Tensor norm_weight_2, Tensor norm_bias_2, Tensor ffn_weight_1, Tensor ffn_bias_1, Tensor ffn_weight_2, Tensor ffn_bias_2, Tensor? mask=None, int? mask_type=None) -> Tensor
  needs: [_native_multi_head_attention, add, gelu, layer_norm, linear, relu]

- func: _weight_norm(Tensor v, Tensor g, int dim=0) -> Tensor
  needs: [_weight_norm_interface]

- func: _weight_norm_interface(Tensor v, Tensor g, int dim=0) -> (Tensor, Tensor)
  autogen: [out]
  needs: [abs, div, linalg_vector_norm, mul]
