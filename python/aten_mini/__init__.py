"""A small, fast tensor library with PyTorch's names and semantics."""

from . import _C, _tensor
from . import nn as nn
from . import ops as ops
from ._C import *  # noqa: F403
from ._exchange import from_dlpack as from_dlpack
from ._functions import *  # noqa: F403

__version__ = _C.__version__

half = _C.float16
float = _C.float32
double = _C.float64
short = _C.int16
int = _C.int32
long = _C.int64

_tensor.install()
