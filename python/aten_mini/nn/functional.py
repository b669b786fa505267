"""The operators that PyTorch has in `torch.nn.functional`. Their stubs are generated."""

from .. import _C

globals().update(_C._nn_functions)
__all__ = list(_C._nn_functions)
