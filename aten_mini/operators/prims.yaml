# PyTorch's decompositions leave this in a file.
- family: prims
  namespace: prims

- func: prims_scalar_tensor(Scalar s, *, ScalarType? dtype=None, Device? device=None) -> Tensor
  needs: [scalar_tensor]
