- family: transformers
  namespace: transformers

- func: transformers_grouped_mm_fallback(Tensor input, Tensor weight, Tensor offs) -> Tensor
  needs: [_grouped_mm]
