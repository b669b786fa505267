"""A small, fast tensor library with PyTorch's names and semantics."""

import builtins as _builtins

from . import _C, _tensor
from . import cuda as cuda
from . import fft as fft
from . import linalg as linalg
from . import nn as nn
from . import ops as ops
from . import return_types as return_types
from . import runtime as runtime
from . import safetensors as safetensors
from . import special as special
from . import testing as testing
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
from ._composites import is_complex as is_complex
from ._composites import is_floating_point as is_floating_point
from ._composites import is_tensor as is_tensor
from ._composites import nonzero as nonzero
from ._composites import numel as numel
from ._construction import BFloat16Tensor as BFloat16Tensor
from ._construction import BoolTensor as BoolTensor
from ._construction import ByteTensor as ByteTensor
from ._construction import CharTensor as CharTensor
from ._construction import DoubleTensor as DoubleTensor
from ._construction import FloatTensor as FloatTensor
from ._construction import HalfTensor as HalfTensor
from ._construction import IntTensor as IntTensor
from ._construction import LongTensor as LongTensor
from ._construction import ShortTensor as ShortTensor
from ._construction import as_tensor as as_tensor
from ._construction import frombuffer as frombuffer
from ._exchange import from_dlpack as from_dlpack
from ._functions import *  # noqa: F403
from ._limits import finfo as finfo
from ._limits import iinfo as iinfo
from ._random import get_rng_state as get_rng_state
from ._random import initial_seed as initial_seed
from ._random import manual_seed as manual_seed
from ._random import seed as seed
from ._random import set_rng_state as set_rng_state
from ._spellings import atleast_1d as atleast_1d
from ._spellings import atleast_2d as atleast_2d
from ._spellings import atleast_3d as atleast_3d
from ._spellings import block_diag as block_diag
from ._spellings import broadcast_shapes as broadcast_shapes
from ._spellings import broadcast_tensors as broadcast_tensors
from ._spellings import cartesian_prod as cartesian_prod
from ._spellings import cdist as cdist
from ._spellings import meshgrid as meshgrid
from ._spellings import norm as norm
from ._spellings import tensordot as tensordot
from ._spellings import unique as unique
from ._spellings import unique_consecutive as unique_consecutive

__version__ = _C.__version__

e = 2.718281828459045
pi = 3.141592653589793
inf = _builtins.float("inf")
nan = _builtins.float("nan")
newaxis = None

half = _C.float16
float = _C.float32
double = _C.float64
cfloat = _C.complex64
cdouble = _C.complex128
short = _C.int16
int = _C.int32
long = _C.int64

_tensor.install()
