"""The operators that PyTorch has in `torch.linalg`. Their stubs are generated."""

from . import _C

globals().update(_C._linalg_functions)
LinAlgError = _C._LinAlgError
__all__ = [*_C._linalg_functions, "LinAlgError"]
