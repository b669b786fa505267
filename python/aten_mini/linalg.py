"""The operators that PyTorch has in `torch.linalg`. Their stubs are generated."""

from . import _C

globals().update(_C._linalg_functions)
__all__ = list(_C._linalg_functions)
