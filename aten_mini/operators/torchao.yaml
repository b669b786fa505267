# What torchao's `quantize_` leaves in a file.
- family: torchao
  namespace: torchao

- func: torchao_quantize_affine(Tensor input, SymInt[] block_size, Tensor scale, Tensor? zero_point, ScalarType output_dtype, Scalar? quant_min=None, Scalar? quant_max=None) -> Tensor
  needs: [add, clamp, mul, reciprocal, round]

- func: torchao_dequantize_affine(Tensor input, SymInt[] block_size, Tensor scale, Tensor? zero_point, ScalarType input_dtype, Scalar? quant_min=None, Scalar? quant_max=None, ScalarType output_dtype=float) -> Tensor
  needs: [mul, sub]

- func: torchao_choose_qparams_affine(Tensor? input, str mapping_type, SymInt[] block_size, ScalarType target_dtype, Scalar? quant_min=None, Scalar? quant_max=None, float? eps=None, ScalarType? scale_dtype=None, ScalarType? zero_point_dtype=None, bool keepdim=False) -> (Tensor, Tensor)
  needs: [amax, amin, clamp, div, full_like, maximum, neg, round, rsub, sub]
