# What the library's own code calls outside kernels, so that a selective build always has it.
- always_needed: [_local_scalar_dense, _to_copy, as_strided, clone, contiguous, copy, empty, empty_strided, fill, item, mT, numpy_T, positive, reshape, reshape_as, scalar_tensor, select, slice, to, transpose, view, view_as]
