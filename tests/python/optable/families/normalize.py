import math

import torch

from ..samples import LARGE, Call, Op, T

IMAGE = T(2, 6, 4, 5)
BATCH = T(2, 24, 61, 67)
SMALL = [0.5, 1.25, 2, 0.75, 1, 1.5, 0.25]
# PyTorch's native_group_norm ignores the strides of its weight and bias.
DENSE = T(6, layout="contiguous", values=SMALL)
MASKED = T(3, 4, dtype=torch.float32, values=[0, -math.inf, 1, 2, *[-math.inf] * 4, math.inf, 1])


def per(*shape):
    return T(*shape, values=SMALL)


def normalizing(samples, large=()):
    return Op(samples, list(large), rounds=True)


def softmax(*rest):
    inputs = [(IMAGE, 1), (T(3, 67), -1), (T(19, 35), 0), (T(), 0), (T(0, 3), 0), (T(3), 1)]
    return normalizing(
        [Call(*arguments, *rest) for arguments in [*inputs, (MASKED, 1)]]
        + [Call(T(3, 5), 0, dtype=torch.float64)] * (not rest),
        [Call(T(*LARGE), dim, *rest) for dim in (0, 1)],
    )


LAYERS = [
    (T(3, 67), (67,), per(67), per(67)),
    (IMAGE, (4, 5), per(4, 5), None),
    (T(19), (19,), None, None),
    (T(0, 5), (5,), None, per(5)),
    (T(3, 5), (4,), None, None),
    (T(3, 5), (5,), per(4), None),
]
# The input, the weight, the bias, the running mean and the running variance.
CHANNELS = [
    (IMAGE, per(6), per(6), per(6), per(6)),
    (T(7, 19), None, None, per(19), per(19)),
    (T(2, 3, 35), per(3), None, per(3), per(3)),
    (IMAGE, per(5), None, per(6), per(6)),
]

OPERATORS = {
    "softmax": softmax(),
    "log_softmax": softmax(),
    "special_softmax": softmax(),
    "special_log_softmax": softmax(),
    "_safe_softmax": softmax(),
    "_softmax": softmax(False),
    "_log_softmax": softmax(False),
    "layer_norm": normalizing(
        [Call(*layer) for layer in LAYERS], large=[Call(T(*LARGE), LARGE[1:], per(523), per(523))]
    ),
    "native_layer_norm": normalizing(
        [Call(*layer, 1e-5) for layer in LAYERS], [Call(T(*LARGE), LARGE[1:], None, None, 1e-5)]
    ),
    "rms_norm": normalizing(
        [*(Call(*layer[:3], 1e-6) for layer in LAYERS), Call(T(3, 19), (19,))],
        [Call(T(*LARGE), LARGE[1:], None, 1e-6)],
    ),
    "batch_norm": normalizing(
        [Call(*each, False, 0.1, 1e-5, False) for each in CHANNELS],
        large=[Call(BATCH, *[per(24)] * 4, False, 0.1, 1e-5, False)],
    ),
    "native_batch_norm": normalizing(
        [
            *(Call(*each, False, 0.1, 1e-5) for each in CHANNELS[:3]),
            Call(IMAGE, per(6), per(6), None, None, True, 0.1, 0.1),
        ],
        large=[Call(BATCH, *[per(24)] * 4, False, 0.1, 1e-5)],
    ),
    "_native_batch_norm_legit_functional": normalizing(
        [Call(*each, False, 0.1, 1e-5) for each in CHANNELS[:3]],
        large=[Call(BATCH, *[per(24)] * 4, False, 0.1, 1e-5)],
    ),
    "_native_batch_norm_legit": normalizing(
        [
            *(Call(*each, False, 0.1, 1e-5) for each in CHANNELS[:3]),
            # In a constant channel a small eps magnifies the rounding of either library.
            *(Call(*each[:3], True, 0.1, 0.1) for each in CHANNELS[:3]),
        ],
        large=[Call(BATCH, per(24), per(24), True, 0.1, 1e-5)],
    ),
    "_native_batch_norm_legit_no_training": normalizing(
        [Call(*each, 0.1, 1e-5) for each in CHANNELS[:3]],
        [Call(T(7, 43, 523), per(43), per(43), per(43), per(43), 0.1, 1e-5)],
    ),
    "group_norm": normalizing(
        [
            *(Call(IMAGE, groups, per(6), per(6)) for groups in (1, 3, 6, 4)),
            Call(T(3, 38), 2),
            Call(IMAGE, 2, per(5)),
            Call(T(6), 2),
        ],
        large=[Call(BATCH, 6, per(24), per(24))],
    ),
    "native_group_norm": normalizing(
        [
            Call(T(2, 6, 4, 5, layout="contiguous"), weight, DENSE, 2, 6, 20, groups, 1e-5)
            for weight, groups in [(DENSE, 3), (None, 1), (None, 4)]
        ],
        [Call(T(7, 42, 523, layout="contiguous"), None, None, 7, 42, 523, 6, 1e-5)],
    ),
    "instance_norm": normalizing(
        [
            Call(IMAGE, per(6), per(6), None, None, True, 0.1, 1e-5, False),
            Call(T(2, 3, 35), None, None, None, None, True, 0.1, 1e-5, False),
            Call(IMAGE, None, per(6), per(6), per(6), False, 0.1, 1e-5, False),
            Call(IMAGE, None, None, None, None, False, 0.1, 1e-5, False),
        ],
        large=[Call(BATCH, per(24), per(24), None, None, True, 0.1, 1e-5, False)],
    ),
}
