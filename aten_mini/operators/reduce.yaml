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
  reduction: {formula: Mean, dtypes: floating}
  autogen: {functional: dim}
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
  dispatch: {CPU: max_cpu}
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
  dispatch: {CPU: min_cpu}
  autogen: {functional: dim}
  variants: function, method

- func: min.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: minimum.out
  autogen: {functional: other}
  variants: function, method

- func: argmax.out(Tensor self, int? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: argmax_cpu}
  autogen: [functional]
  variants: function, method

- func: argmin.out(Tensor self, int? dim=None, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: argmin_cpu}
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
  dispatch: {CPU: var_cpu}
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
  dispatch: {CPU: std_cpu}
  autogen: [functional]
  variants: function, method

- func: logsumexp.out(Tensor self, int[1] dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: logsumexp_cpu}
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
  dispatch: {CPU: cumsum_cpu}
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
  dispatch: {CPU: sort_cpu}
  autogen: {functional: stable}
  variants: function, method

- func: topk.values(Tensor self, SymInt k, int dim=-1, bool largest=True, bool sorted=True, *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)
  structured: True
  dispatch: {CPU: topk_cpu}
  autogen: [functional]
  variants: function, method

- {synonym: special_logsumexp, of: logsumexp}
