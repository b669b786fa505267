- family: linalg

# Elimination.

- func: linalg_lu_factor_ex.out(Tensor A, *, bool pivot=True, bool check_errors=False, Tensor(a!) LU, Tensor(b!) pivots, Tensor(c!) info) -> (Tensor(a!) LU, Tensor(b!) pivots, Tensor(c!) info)
  structured: True
  dispatch: {CPU: lu_factor_cpu}
  autogen: [functional]
  python_module: linalg
  can_fail: values

- func: linalg_lu_factor(Tensor A, *, bool pivot=True) -> (Tensor LU, Tensor pivots)
  autogen: [out]
  python_module: linalg
  needs: [linalg_lu_factor_ex]

- func: _lu_with_info(Tensor self, bool pivot=True, bool check_errors=True) -> (Tensor LU, Tensor pivots, Tensor info)
  alias_of: linalg_lu_factor_ex
  bind: {A: self, check_errors: False}

- func: _lu_permutation.out(Tensor LU, Tensor pivots, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: lu_permutation_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

- func: lu_unpack(Tensor LU_data, Tensor LU_pivots, bool unpack_data=True, bool unpack_pivots=True) -> (Tensor P, Tensor L, Tensor U)
  autogen: [out]
  needs: [_lu_permutation, diagonal, tril, triu]

- func: linalg_lu(Tensor A, *, bool pivot=True) -> (Tensor P, Tensor L, Tensor U)
  autogen: [out]
  python_module: linalg
  needs: [linalg_lu_factor_ex, lu_unpack]

- func: linalg_lu_solve.out(Tensor LU, Tensor pivots, Tensor B, *, bool left=True, bool adjoint=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: lu_solve_cpu}
  autogen: [functional]
  python_module: linalg
  can_fail: values

- func: lu_solve.out(Tensor self, Tensor LU_data, Tensor LU_pivots, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_lu_solve.out
  bind: {LU: LU_data, pivots: LU_pivots, B: self}
  autogen: [functional]
  variants: function, method

- func: _linalg_solve_ex(Tensor A, Tensor B, *, bool left=True, bool check_errors=False) -> (Tensor result, Tensor LU, Tensor pivots, Tensor info)
  autogen: {out: result}
  python_hides: function
  needs: [linalg_lu_factor_ex, linalg_lu_solve, squeeze, unsqueeze]

- func: linalg_solve_ex(Tensor A, Tensor B, *, bool left=True, bool check_errors=False) -> (Tensor result, Tensor info)
  autogen: [out]
  python_module: linalg
  needs: [_linalg_solve_ex]

- func: linalg_solve(Tensor A, Tensor B, *, bool left=True) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [_linalg_solve_ex]

- func: linalg_tensorsolve(Tensor self, Tensor other, int[]? dims=None) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [linalg_solve, movedim]

- func: linalg_inv_ex.inverse(Tensor A, *, bool check_errors=False, Tensor(a!) inverse, Tensor(b!) info) -> (Tensor(a!) inverse, Tensor(b!) info)
  structured: True
  dispatch: {CPU: inverse_cpu}
  autogen: [functional]
  python_module: linalg
  can_fail: values

- func: linalg_inv(Tensor A) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [linalg_inv_ex]

- func: inverse.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_inv.out
  bind: {A: self}
  autogen: [functional]
  variants: function, method

- func: linalg_tensorinv(Tensor self, int ind=2) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [linalg_inv]

- func: _linalg_det.result(Tensor A, *, Tensor(a!) result, Tensor(b!) LU, Tensor(c!) pivots) -> (Tensor(a!) result, Tensor(b!) LU, Tensor(c!) pivots)
  structured: True
  dispatch: {CPU: det_cpu}
  autogen: [functional]
  python_hides: function

- func: linalg_det(Tensor A) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [_linalg_det]

- func: det(Tensor self) -> Tensor
  alias_of: linalg_det
  bind: {A: self}
  variants: function, method

- func: _linalg_slogdet.sign(Tensor A, *, Tensor(a!) sign, Tensor(b!) logabsdet, Tensor(c!) LU, Tensor(d!) pivots) -> (Tensor(a!) sign, Tensor(b!) logabsdet, Tensor(c!) LU, Tensor(d!) pivots)
  structured: True
  dispatch: {CPU: slogdet_cpu}
  autogen: [functional]
  python_hides: function

- func: linalg_slogdet(Tensor A) -> (Tensor sign, Tensor logabsdet)
  autogen: [out]
  python_module: linalg
  needs: [_linalg_slogdet]

- func: slogdet.out(Tensor self, *, Tensor(a!) sign, Tensor(b!) logabsdet) -> (Tensor(a!) sign, Tensor(b!) logabsdet)
  alias_of: linalg_slogdet.out
  bind: {A: self}
  autogen: [functional]
  variants: function, method

- func: logdet(Tensor self) -> Tensor
  variants: function, method
  needs: [_linalg_slogdet, lt, masked_fill]

- func: linalg_solve_triangular.out(Tensor self, Tensor B, *, bool upper, bool left=True, bool unitriangular=False, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: solve_triangular_cpu}
  autogen: [functional]
  python_module: linalg

- func: triangular_solve(Tensor self, Tensor A, bool upper=True, bool transpose=False, bool unitriangular=False) -> (Tensor solution, Tensor cloned_coefficient)
  variants: function, method
  needs: [expand, linalg_solve_triangular]

- func: triangular_solve.X(Tensor self, Tensor A, bool upper=True, bool transpose=False, bool unitriangular=False, *, Tensor(a!) X, Tensor(b!) M) -> (Tensor(a!) solution, Tensor(b!) cloned_coefficient)

- func: linalg_cholesky_ex.L(Tensor self, *, bool upper=False, bool check_errors=False, Tensor(a!) L, Tensor(b!) info) -> (Tensor(a!) L, Tensor(b!) info)
  structured: True
  dispatch: {CPU: cholesky_cpu}
  autogen: [functional]
  python_module: linalg
  can_fail: values

- func: linalg_cholesky(Tensor self, *, bool upper=False) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [linalg_cholesky_ex]

- func: cholesky(Tensor self, bool upper=False) -> Tensor
  alias_of: linalg_cholesky
  autogen: [out]
  casts_output: True
  variants: function, method

- func: cholesky_solve(Tensor self, Tensor input2, bool upper=False) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [linalg_solve_triangular]

- func: cholesky_inverse(Tensor self, bool upper=False) -> Tensor
  autogen: [out]
  casts_output: True
  variants: function, method
  needs: [_check_info, cholesky_solve, diagonal, any, eq, expand, eye]

# A decomposed file has the `_ex` form of an operator, and then this.
- func: _linalg_check_errors(Tensor info, str api_name, *, bool is_matrix) -> ()
  python_hides: function
  needs: [_check_info]

# Raises LinAlgError with the `fault` unless `info` is all zeros, and is true otherwise.
- func: _check_info.out(Tensor info, str fault, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: check_info_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

# Reflections.

- func: linalg_qr.out(Tensor A, str mode="reduced", *, Tensor(a!) Q, Tensor(b!) R) -> (Tensor(a!) Q, Tensor(b!) R)
  structured: True
  dispatch: {CPU: qr_cpu}
  autogen: [functional]
  python_module: linalg

- func: qr(Tensor self, bool some=True) -> (Tensor Q, Tensor R)
  autogen: {out: Q}
  variants: function, method
  needs: [linalg_qr]

- func: geqrf.a(Tensor self, *, Tensor(a!) a, Tensor(b!) tau) -> (Tensor(a!) a, Tensor(b!) tau)
  structured: True
  dispatch: {CPU: geqrf_cpu}
  autogen: [functional]
  variants: function, method

- func: linalg_householder_product.out(Tensor input, Tensor tau, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: householder_product_cpu}
  autogen: [functional]
  python_module: linalg

- func: orgqr.out(Tensor self, Tensor input2, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_householder_product.out
  bind: {input: self, tau: input2}
  autogen: [functional]
  variants: function, method

- func: ormqr(Tensor self, Tensor input2, Tensor input3, bool left=True, bool transpose=False) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [constant_pad_nd, linalg_householder_product, matmul]

- func: _linalg_eigh.eigenvalues(Tensor A, str UPLO="L", bool compute_v=True, *, Tensor(a!) eigenvalues, Tensor(b!) eigenvectors) -> (Tensor(a!) eigenvalues, Tensor(b!) eigenvectors)
  structured: True
  dispatch: {CPU: eigh_cpu}
  autogen: [functional]
  python_hides: function

- func: linalg_eigh.eigvals(Tensor self, str UPLO="L", *, Tensor(a!) eigvals, Tensor(b!) eigvecs) -> (Tensor(a!) eigenvalues, Tensor(b!) eigenvectors)
  alias_of: _linalg_eigh.eigenvalues
  bind: {A: self}
  autogen: [functional]
  python_module: linalg

- func: linalg_eigvalsh(Tensor self, str UPLO="L") -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [_linalg_eigh]

- func: _linalg_svd.U(Tensor A, bool full_matrices=False, bool compute_uv=True, *, str? driver=None, Tensor(a!) U, Tensor(b!) S, Tensor(c!) Vh) -> (Tensor(a!) U, Tensor(b!) S, Tensor(c!) Vh)
  structured: True
  dispatch: {CPU: svd_cpu}
  autogen: [functional]
  python_hides: function
  can_fail: values

- func: linalg_svd.U(Tensor A, bool full_matrices=True, *, str? driver=None, Tensor(a!) U, Tensor(b!) S, Tensor(c!) Vh) -> (Tensor(a!) U, Tensor(b!) S, Tensor(c!) Vh)
  alias_of: _linalg_svd.U
  autogen: [functional]
  python_module: linalg

- func: linalg_svdvals(Tensor A, *, str? driver=None) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [_linalg_svd]

- func: svd(Tensor self, bool some=True, bool compute_uv=True) -> (Tensor U, Tensor S, Tensor V)
  autogen: {out: U}
  variants: function, method
  needs: [_linalg_svd, zeros]

- func: linalg_pinv.atol_rtol_tensor(Tensor self, *, Tensor? atol=None, Tensor? rtol=None, bool hermitian=False) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [_linalg_eigh, _linalg_svd, abs, amax, gt, matmul, maximum, mul, reciprocal, unsqueeze, where]

- func: linalg_pinv.atol_rtol_float(Tensor self, *, float? atol=None, float? rtol=None, bool hermitian=False) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  cpp_no_default_args: [atol, rtol]

- func: linalg_pinv.out(Tensor self, float rcond, bool hermitian=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_pinv.atol_rtol_float_out
  bind: {rtol: rcond}
  autogen: [functional]
  python_module: linalg

- func: linalg_pinv.out_rcond_tensor(Tensor self, Tensor rcond, bool hermitian=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_pinv.atol_rtol_tensor_out
  bind: {rtol: rcond}
  autogen: [functional]
  python_module: linalg

- func: pinverse(Tensor self, float rcond=1.0000000000000001e-15) -> Tensor
  alias_of: linalg_pinv
  variants: function, method

- func: linalg_matrix_rank.atol_rtol_tensor(Tensor input, *, Tensor? atol=None, Tensor? rtol=None, bool hermitian=False) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [_linalg_eigh, _linalg_svd, abs, amax, gt, maximum, mul, sum, unsqueeze, where]

- func: linalg_matrix_rank.atol_rtol_float(Tensor self, *, float? atol=None, float? rtol=None, bool hermitian=False) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  cpp_no_default_args: [atol, rtol]

- func: linalg_matrix_rank.out(Tensor self, float tol, bool hermitian=False, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_matrix_rank.atol_rtol_float_out
  bind: {atol: tol, rtol: 0.0}
  autogen: [functional]
  python_module: linalg

- func: linalg_matrix_rank.tol_tensor(Tensor input, Tensor tol, bool hermitian=False) -> Tensor
  autogen: {out: out_tol_tensor}
  casts_output: True
  python_module: linalg

- func: linalg_cond(Tensor self, Scalar? p=None) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [_linalg_svd, abs, amax, amin, div, linalg_inv_ex, linalg_vector_norm, masked_fill, mul, ne, sum, unsqueeze, zeros]

- func: linalg_cond.p_str(Tensor self, str p) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg

- func: linalg_lstsq(Tensor self, Tensor b, float? rcond=None, *, str? driver=None) -> (Tensor solution, Tensor residuals, Tensor rank, Tensor singular_values)
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [_linalg_svd, abs, amax, expand, gt, matmul, maximum, mul, pow, reciprocal, squeeze, sub, sum, unsqueeze, where]

# Products.

- func: linalg_matrix_power(Tensor self, int n) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: linalg
  needs: [expand, eye, linalg_inv, matmul]

- func: matrix_power.out(Tensor self, int n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: linalg_matrix_power.out
  autogen: [functional]
  variants: function, method

- func: linalg_matrix_exp.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: matrix_exp_cpu}
  autogen: [functional]
  python_module: linalg

- func: matrix_exp(Tensor self) -> Tensor
  alias_of: linalg_matrix_exp
  variants: function, method

- func: linalg_vander(Tensor x, *, SymInt? N=None) -> Tensor
  python_module: linalg
  needs: [copy, cumprod, fill, new_empty, slice, unsqueeze]

- func: vander(Tensor x, int? N=None, bool increasing=False) -> Tensor
  needs: [copy, cumprod, fill, flip, new_empty, slice, unsqueeze]
