"""A small, fast tensor library with PyTorch's names and semantics."""

import builtins as _builtins

from . import _C, _tensor
from . import cuda as cuda
from . import linalg as linalg
from . import nn as nn
from . import ops as ops
from . import return_types as return_types
from . import runtime as runtime
from . import special as special
from ._activity import Activity as Activity
from ._autograd import enable_grad as enable_grad
from ._autograd import inference_mode as inference_mode
from ._autograd import is_grad_enabled as is_grad_enabled
from ._autograd import no_grad as no_grad
from ._autograd import set_grad_enabled as set_grad_enabled
from ._C import *  # noqa: F403
from ._checkpoints import load as load
from ._checkpoints import save as save
from ._composites import einsum as einsum
from ._composites import is_floating_point as is_floating_point
from ._composites import is_tensor as is_tensor
from ._composites import nonzero as nonzero
from ._composites import numel as numel
from ._exchange import from_dlpack as from_dlpack
from ._functions import *  # noqa: F403
from ._limits import finfo as finfo
from ._limits import iinfo as iinfo
from ._random import get_rng_state as get_rng_state
from ._random import initial_seed as initial_seed
from ._random import manual_seed as manual_seed
from ._random import seed as seed
from ._random import set_rng_state as set_rng_state

__version__ = _C.__version__

e = 2.718281828459045
pi = 3.141592653589793
inf = _builtins.float("inf")
nan = _builtins.float("nan")
newaxis = None

half = _C.float16
float = _C.float32
double = _C.float64
short = _C.int16
int = _C.int32
long = _C.int64

_tensor.install()
