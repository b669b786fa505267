# What the PT2E flow of quantisation leaves in a file.
- family: quantized_decomposed
  namespace: quantized_decomposed

- func: quantized_decomposed_quantize_per_tensor(Tensor input, float scale, int zero_point, int quant_min, int quant_max, ScalarType dtype) -> Tensor
  needs: [add, clamp, mul, reciprocal, round]

- func: quantized_decomposed_quantize_per_tensor.tensor(Tensor input, Tensor scale, Tensor zero_point, int quant_min, int quant_max, ScalarType dtype) -> Tensor

- func: quantized_decomposed_quantize_per_channel(Tensor input, Tensor scales, Tensor zero_points, int axis, int quant_min, int quant_max, ScalarType dtype) -> Tensor
  needs: [add, clamp, mul, reciprocal, round]

- func: quantized_decomposed_dequantize_per_tensor(Tensor input, float scale, int zero_point, int quant_min, int quant_max, ScalarType dtype, *, ScalarType? out_dtype=None) -> Tensor
  needs: [mul, sub]

- func: quantized_decomposed_dequantize_per_tensor.tensor(Tensor input, Tensor scale, Tensor zero_point, int quant_min, int quant_max, ScalarType dtype, *, ScalarType? out_dtype=None) -> Tensor

- func: quantized_decomposed_dequantize_per_channel(Tensor input, Tensor scales, Tensor? zero_points, int axis, int quant_min, int quant_max, ScalarType dtype, *, ScalarType? out_dtype=None) -> Tensor
  needs: [mul, sub]

- func: quantized_decomposed_choose_qparams.tensor(Tensor input, int quant_min, int quant_max, float eps, ScalarType dtype) -> (Tensor, Tensor)
  needs: [amax, amin, clamp, div, round, rsub, sub]

- func: quantized_decomposed_choose_qparams_symmetric.tensor(Tensor input, int quant_min, int quant_max, float eps, ScalarType dtype) -> (Tensor, Tensor)
  needs: [amax, amin, clamp, div, full_like, maximum, neg]
