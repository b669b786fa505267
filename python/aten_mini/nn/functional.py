"""The functions that PyTorch has in `torch.nn.functional`, with its signatures."""

from .._functions import adaptive_avg_pool1d as adaptive_avg_pool1d
from .._functions import avg_pool1d as avg_pool1d
from .._functions import conv1d as conv1d
from .._functions import conv2d as conv2d
from .._functions import conv_transpose1d as conv_transpose1d
from .._functions import conv_transpose2d as conv_transpose2d
from .._functions import group_norm as group_norm
from .._functions import layer_norm as layer_norm
from .._functions import pixel_shuffle as pixel_shuffle
from .._functions import prelu as prelu
from .._functions import rms_norm as rms_norm
from .._functions import sigmoid as sigmoid
from .._functions import tanh as tanh
from ._layers import batch_norm as batch_norm
from ._layers import dropout as dropout
from ._layers import elu as elu
from ._layers import embedding as embedding
from ._layers import instance_norm as instance_norm
from ._layers import log_softmax as log_softmax
from ._layers import normalize as normalize
from ._layers import relu as relu
from ._layers import softmax as softmax
from ._operators import *  # noqa: F403
from ._resampling import adaptive_avg_pool2d as adaptive_avg_pool2d
from ._resampling import interpolate as interpolate
from ._resampling import max_pool1d as max_pool1d
from ._resampling import max_pool2d as max_pool2d
