"""The operators that PyTorch has in `torch.fft`. Their stubs are generated."""

from . import _C

globals().update(_C._fft_functions)
__all__ = list(_C._fft_functions)
