"""The functions of `nn.functional` that are operators as they stand. Their stubs are generated."""

from .. import _C

globals().update(_C._nn_functions)
__all__ = list(_C._nn_functions)
