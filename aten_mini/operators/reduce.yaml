- family: reduce
  formulas: aten_mini/ops/reduce_formulas.h

- func: sum.out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: sum.IntList_out
  bind: {dim: None}
  casts_output: False
  autogen: [functional]
  variants: function, method

- func: sum.IntList_out(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  reduction: {formula: Sum, dtypes: all}
  autogen: {functional: dim_IntList}
  variants: function, method

- func: mean.dtype_out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: mean.out
  bind: {dim: None}
  autogen: {functional: default}
  variants: function, method

- func: mean.out(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  reduction: {formula: Mean, dtypes: floating}
  autogen: {functional: dim}
  needs: [_chain]
  variants: function, method

- func: prod.out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Product, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: prod.int_out(Tensor self, int dim, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Product, dtypes: all}
  autogen: {functional: dim_int}
  variants: function, method

- func: amax.out(Tensor self, int[1] dim=[], bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Largest, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: amin.out(Tensor self, int[1] dim=[], bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Smallest, dtypes: all}
  autogen: [functional]
  variants: function, method

- func: max(Tensor self) -> Tensor
  alias_of: amax
  autogen: {out: unary_out}
  casts_output: True
  variants: function, method

- func: max.dim_max(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) max, Tensor(b!) max_values) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: max_cpu, CUDA: max_cuda}
  autogen: {functional: dim}
  variants: function, method

- func: max.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: maximum.out
  autogen: {functional: other}
  variants: function, method

- func: min(Tensor self) -> Tensor
  alias_of: amin
  autogen: {out: unary_out}
  casts_output: True
  variants: function, method

- func: min.dim_min(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) min, Tensor(b!) min_indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: min_cpu, CUDA: min_cuda}
  autogen: {functional: dim}
  variants: function, method

- func: min.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: minimum.out
  autogen: {functional: other}
  variants: function, method

- func: argmax.out(Tensor self, int? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: argmax_cpu, CUDA: argmax_cuda}
  autogen: [functional]
  variants: function, method

- func: argmin.out(Tensor self, int? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: argmin_cpu, CUDA: argmin_cuda}
  autogen: [functional]
  variants: function, method

- func: any.all_out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: any.dims_out
  autogen: {functional: default}
  variants: function, method

- func: any.out(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: any.dims_out
  autogen: {functional: dim}
  variants: function, method

- func: any.dims_out(Tensor self, int[]? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: Any, dtypes: bool}
  autogen: [functional]
  variants: function, method
  cpp_no_default_args: [dim]

- func: all.all_out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: all.dims_out
  autogen: {functional: default}
  variants: function, method

- func: all.out(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: all.dims_out
  autogen: {functional: dim}
  variants: function, method

- func: all.dims_out(Tensor self, int[]? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction: {formula: All, dtypes: bool}
  autogen: [functional]
  variants: function, method
  cpp_no_default_args: [dim]

- func: var(Tensor self, bool unbiased=True) -> Tensor
  alias_of: var.correction
  bind: {correction: unbiased}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: var.out(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: var.correction_out
  bind: {correction: unbiased}
  autogen: {functional: dim}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: var.correction_out(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: var_cpu, CUDA: var_cuda}
  autogen: [functional]
  variants: function, method

- func: var_mean(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
  alias_of: var_mean.correction
  bind: {correction: unbiased}
  cpp_no_default_args: [unbiased]

- func: var_mean.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
  alias_of: var_mean.correction
  bind: {correction: unbiased}
  cpp_no_default_args: [unbiased]

- func: var_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)
  autogen: [out]
  needs: [mean, var]

- func: std(Tensor self, bool unbiased=True) -> Tensor
  alias_of: std.correction
  bind: {correction: unbiased}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: std.out(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: std.correction_out
  bind: {correction: unbiased}
  autogen: {functional: dim}
  variants: function, method
  cpp_no_default_args: [unbiased]

- func: std.correction_out(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: std_cpu, CUDA: std_cuda}
  autogen: [functional]
  variants: function, method

- func: logsumexp.out(Tensor self, int[1] dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: logsumexp_cpu, CUDA: logsumexp_cuda}
  autogen: [functional]
  variants: function, method

- func: linalg_vector_norm.out(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction:
    formulas: {EuclideanNorm: floating, PowerNorm: floating, AbsoluteSum: floating, NonzeroCount: floating, LargestMagnitude: floating, SmallestMagnitude: floating}
  autogen: [functional]
  python_module: linalg

- func: cumsum.out(Tensor self, int dim, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: cumsum_cpu, CUDA: cumsum_cuda}
  autogen: [functional, inplace]
  variants: function, method

- func: diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [cat, logical_xor, sub]

- func: sort.values(Tensor self, int dim=-1, bool descending=False, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  alias_of: sort.values_stable
  bind: {stable: True}
  autogen: {functional: default}
  variants: function, method

- func: sort.values_stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: sort_cpu, CUDA: sort_cuda}
  autogen: {functional: stable}
  variants: function, method

- func: topk.values(Tensor self, SymInt k, int dim=-1, bool largest=True, bool sorted=True, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: topk_cpu, CUDA: topk_cuda}
  autogen: [functional]
  variants: function, method

- func: std_mean(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
  alias_of: std_mean.correction
  bind: {correction: unbiased}
  cpp_no_default_args: [unbiased]

- func: std_mean.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
  alias_of: std_mean.correction
  bind: {correction: unbiased}
  cpp_no_default_args: [unbiased]

- func: std_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)
  autogen: [out]
  needs: [mean, std]

- func: aminmax(Tensor self, *, int? dim=None, bool keepdim=False) -> (Tensor min, Tensor max)
  variants: function, method
  needs: [amax, amin]

- func: aminmax.out(Tensor self, *, int? dim=None, bool keepdim=False, Tensor(a!) min, Tensor(b!) max) -> (Tensor(a!) min, Tensor(b!) max)
  needs: [amax, amin]

- func: count_nonzero(Tensor self, int? dim=None) -> Tensor
  autogen: [out]
  variants: function, method

- func: count_nonzero.dim_IntList(Tensor self, int[] dim) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [sum]

- func: nansum.out(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  reduction:
    formulas: {SumOfNumbers: floating, Sum: all}
  autogen: [functional]
  variants: function, method

- func: nanmean(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  variants: function, method
  needs: [div, eq, nansum, sum]

- func: nanmean.out(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  needs: [div, eq, nansum, sum]

- func: cumprod.out(Tensor self, int dim, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: cumprod_cpu, CUDA: cumprod_cuda}
  autogen: [functional, inplace]
  variants: function, method

- func: cummax.out(Tensor self, int dim, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: cummax_cpu, CUDA: cummax_cuda}
  autogen: [functional]
  variants: function, method

- func: cummin.out(Tensor self, int dim, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: cummin_cpu, CUDA: cummin_cuda}
  autogen: [functional]
  variants: function, method

- func: logcumsumexp.out(Tensor self, int dim, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: logcumsumexp_cpu, CUDA: logcumsumexp_cuda}
  autogen: [functional]
  variants: function, method

- func: trace(Tensor self) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [diagonal, sum]

- func: sum_to_size(Tensor self, SymInt[] size) -> Tensor
  may_alias: self
  variants: method
  needs: [sum]

- func: trapezoid.x(Tensor y, Tensor x, *, int dim=-1) -> Tensor
  needs: [add, mul, sub, sum]

- func: trapezoid.dx(Tensor y, *, Scalar dx=1, int dim=-1) -> Tensor
  needs: [add, mul, sum]

- func: trapz.x(Tensor y, Tensor x, *, int dim=-1) -> Tensor
  alias_of: trapezoid.x

- func: trapz.dx(Tensor y, *, float dx=1., int dim=-1) -> Tensor
  alias_of: trapezoid.dx

- func: cumulative_trapezoid.x(Tensor y, Tensor x, *, int dim=-1) -> Tensor
  needs: [add, cumsum, mul, sub]

- func: cumulative_trapezoid.dx(Tensor y, *, Scalar dx=1, int dim=-1) -> Tensor
  needs: [add, cumsum, mul]

- func: cov(Tensor self, *, int correction=1, Tensor? fweights=None, Tensor? aweights=None) -> Tensor
  variants: function, method
  needs: [any, clamp_min, div, is_nonzero, lt, mm, mul, new_full, squeeze, sub, sum, t, unsqueeze]

- func: corrcoef(Tensor self) -> Tensor
  variants: function, method
  needs: [any, clamp, clamp_min, diagonal, div, is_nonzero, lt, mm, mul, new_full, sqrt, squeeze, sub, sum, t, unsqueeze]

- {synonym: special_logsumexp, of: logsumexp}
