- family: norm

- func: norm.out(Tensor self, Scalar? p, int[1] dim, bool keepdim=False, *, Tensor(a!) out) -> Tensor(a!)
  python_hides: function
  needs: [linalg_vector_norm]

- func: norm.dtype_out(Tensor self, Scalar? p, int[1] dim, bool keepdim, *, ScalarType dtype, Tensor(a!) out) -> Tensor(a!)
  python_hides: function
  needs: [linalg_vector_norm]

- func: norm.ScalarOpt_dim(Tensor self, Scalar? p, int[1] dim, bool keepdim=False) -> Tensor
  variants: function, method
  python_hides: function, method
  needs: [linalg_vector_norm]

- func: norm.ScalarOpt_dim_dtype(Tensor self, Scalar? p, int[1] dim, bool keepdim, *, ScalarType dtype) -> Tensor
  variants: function, method
  python_hides: function, method
  needs: [linalg_vector_norm]

- func: norm.Scalar(Tensor self, Scalar p=2) -> Tensor
  alias_of: norm.ScalarOpt_dim
  bind: {dim: '[]'}
  autogen: [out]
  variants: function, method
  python_hides: function, method

- func: norm.ScalarOpt_dtype(Tensor self, Scalar? p, *, ScalarType dtype) -> Tensor
  alias_of: norm.ScalarOpt_dim_dtype
  bind: {dim: '[]', keepdim: False}
  autogen: [out]
  variants: function, method
  python_hides: function, method

- func: linalg_norm(Tensor self, Scalar? ord=None, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [amax, amin, linalg_svdvals, linalg_vector_norm, movedim, sum, unsqueeze]

- func: linalg_norm.ord_str(Tensor self, str ord, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  autogen: [out]
  python_module: linalg

- func: linalg_matrix_norm(Tensor self, Scalar ord, int[] dim=[-2, -1], bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [amax, amin, linalg_svdvals, linalg_vector_norm, movedim, sum, unsqueeze]

- func: linalg_matrix_norm.str_ord(Tensor self, str ord="fro", int[] dim=[-2, -1], bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  autogen: [out]
  python_module: linalg
  needs: [linalg_svdvals, linalg_vector_norm, movedim, sum, unsqueeze]

- func: dist(Tensor self, Tensor other, Scalar p=2) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [linalg_vector_norm, sub]

- func: renorm(Tensor self, Scalar p, int dim, Scalar maxnorm) -> Tensor
  autogen: [out]
  variants: function, method
  needs: [add, gt, linalg_vector_norm, mul, reciprocal, where]

- func: renorm_(Tensor(a!) self, Scalar p, int dim, Scalar maxnorm) -> Tensor(a!)
  variants: method

- func: cdist(Tensor x1, Tensor x2, float p=2., int? compute_mode=None) -> Tensor
  alias_of: _cdist_forward
  python_hides: function

- func: _cdist_forward.out(Tensor x1, Tensor x2, float p, int? compute_mode, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: cdist_cpu, CUDA: cdist_cuda}
  autogen: [functional]

- func: pdist(Tensor self, float p=2.) -> Tensor
  alias_of: _pdist_forward

- func: _pdist_forward.out(Tensor self, float p=2., *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: pdist_cpu, CUDA: pdist_cuda}
  autogen: [functional]

- func: pairwise_distance(Tensor x1, Tensor x2, float p=2., float eps=9.9999999999999995e-07, bool keepdim=False) -> Tensor
  needs: [add, linalg_vector_norm, sub]

- func: cosine_similarity(Tensor x1, Tensor x2, int dim=1, float eps=1e-08) -> Tensor
  needs: [clamp_min, div, expand, linalg_vector_norm, mul, sum]
