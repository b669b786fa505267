"""The operators that PyTorch has in `torch.special`. Their stubs are generated."""

from . import _C

globals().update(_C._special_functions)
__all__ = list(_C._special_functions)
