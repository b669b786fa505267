"""The operators that are functions of the package. Their stubs are generated."""

from . import _C

globals().update(_C._functions)
__all__ = list(_C._functions)
