"""A small, fast tensor library with PyTorch's names and semantics."""

from . import _C, _tensor
from . import cuda as cuda
from . import nn as nn
from . import ops as ops
from ._activity import Activity as Activity
from ._C import *  # noqa: F403
from ._exchange import from_dlpack as from_dlpack
from ._functions import *  # noqa: F403
from ._random import get_rng_state as get_rng_state
from ._random import initial_seed as initial_seed
from ._random import manual_seed as manual_seed
from ._random import seed as seed
from ._random import set_rng_state as set_rng_state

__version__ = _C.__version__

half = _C.float16
float = _C.float32
double = _C.float64
short = _C.int16
int = _C.int32
long = _C.int64

_tensor.install()
