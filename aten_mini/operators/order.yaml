- family: order

- func: argsort(Tensor self, int dim=-1, bool descending=False) -> Tensor
  alias_of: argsort.stable
  bind: {stable: True}
  variants: function, method

- func: argsort.stable(Tensor self, *, bool stable, int dim=-1, bool descending=False) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [sort]

- func: msort(Tensor self) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [sort]

- func: kthvalue.values(Tensor self, SymInt k, int dim=-1, bool keepdim=False, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: kthvalue_cpu, CUDA: kthvalue_cuda}
  autogen: [functional]
  variants: function, method

- func: median(Tensor self) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [nanmedian, new_full]

- func: median.dim_values(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: median_cpu, CUDA: median_cuda}
  autogen: {functional: dim}
  variants: function, method

- func: nanmedian(Tensor self) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [median, new_full]

- func: nanmedian.dim_values(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: nanmedian_cpu, CUDA: nanmedian_cuda}
  autogen: {functional: dim}
  variants: function, method

- func: mode.values(Tensor self, int dim=-1, bool keepdim=False, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: mode_cpu, CUDA: mode_cuda}
  autogen: [functional]
  variants: function, method

- func: quantile(Tensor self, Tensor q, int? dim=None, bool keepdim=False, *, str interpolation="linear") -> Tensor
  autogen: [out]
  variants: function, method
  needs: [_quantiles, movedim, new_full]

- func: quantile.scalar(Tensor self, float q, int? dim=None, bool keepdim=False, *, str interpolation="linear") -> Tensor
  autogen: [out]
  variants: function, method

- func: nanquantile(Tensor self, Tensor q, int? dim=None, bool keepdim=False, *, str interpolation="linear") -> Tensor
  autogen: [out]
  variants: function, method
  needs: [_quantiles, movedim, new_full]

- func: nanquantile.scalar(Tensor self, float q, int? dim=None, bool keepdim=False, *, str interpolation="linear") -> Tensor
  autogen: [out]
  variants: function, method

# The quantiles of each line along dim take its place.
- func: _quantiles.out(Tensor self, Tensor q, int dim, str interpolation, bool skips_nan, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: quantiles_cpu, CUDA: quantiles_cuda}
  autogen: [functional]
  can_fail: values

- func: searchsorted.Tensor_out(Tensor sorted_sequence, Tensor self, *, bool out_int32=False, bool right=False, str? side=None, Tensor? sorter=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: searchsorted_cpu, CUDA: searchsorted_cuda}
  autogen: [functional]
  can_fail: values

- func: searchsorted.Scalar_out(Tensor sorted_sequence, Scalar self, *, bool out_int32=False, bool right=False, str? side=None, Tensor? sorter=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: searchsorted.Tensor_out
  autogen: [functional]

- func: bucketize.Tensor_out(Tensor self, Tensor boundaries, *, bool out_int32=False, bool right=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: bucketize_cpu, CUDA: bucketize_cuda}
  autogen: [functional]

- func: bucketize.Scalar_out(Scalar self, Tensor boundaries, *, bool out_int32=False, bool right=False, Tensor(a!) out) -> Tensor(a!)
  alias_of: bucketize.Tensor_out
  autogen: [functional]

- func: isin.Tensor_Tensor_out(Tensor elements, Tensor test_elements, *, bool assume_unique=False, bool invert=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: isin_cpu, CUDA: isin_cuda}
  autogen: [functional]

- func: isin.Tensor_Scalar_out(Tensor elements, Scalar test_element, *, bool assume_unique=False, bool invert=False, Tensor(a!) out) -> Tensor(a!)
  alias_of: isin.Tensor_Tensor_out
  bind: {test_elements: test_element}
  autogen: [functional]

- func: isin.Scalar_Tensor_out(Scalar element, Tensor test_elements, *, bool assume_unique=False, bool invert=False, Tensor(a!) out) -> Tensor(a!)
  alias_of: isin.Tensor_Tensor_out
  bind: {elements: element}
  autogen: [functional]

- func: histc.out(Tensor self, int bins=100, Scalar min=0, Scalar max=0, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: histc_cpu, CUDA: histc_cuda}
  autogen: [functional]
  variants: function, method
  can_fail: values

- func: bincount(Tensor self, Tensor? weights=None, SymInt minlength=0) -> Tensor
  dispatch: {CPU: bincount_cpu, CUDA: bincount_cuda, Meta: bincount_meta}
  autogen: [out]
  variants: function, method
  shape_depends_on_values: True

- func: _unique2(Tensor self, bool sorted=True, bool return_inverse=False, bool return_counts=False) -> (Tensor, Tensor, Tensor)
  dispatch: {CPU: unique_cpu, CUDA: unique_cuda, Meta: unique_meta}
  autogen: [out]
  shape_depends_on_values: True

- func: unique_dim(Tensor self, int dim, bool sorted=True, bool return_inverse=False, bool return_counts=False) -> (Tensor, Tensor, Tensor)
  dispatch: {CPU: unique_dim_cpu, CUDA: unique_dim_cuda, Meta: unique_dim_meta}
  autogen: [out]
  python_hides: function
  shape_depends_on_values: True

- func: unique_consecutive(Tensor self, bool return_inverse=False, bool return_counts=False, int? dim=None) -> (Tensor, Tensor, Tensor)
  dispatch: {CPU: unique_consecutive_cpu, CUDA: unique_consecutive_cuda, Meta: unique_consecutive_meta}
  autogen: [out]
  python_hides: function
  shape_depends_on_values: True
