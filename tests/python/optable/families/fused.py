import torch

from ..samples import Call, Op, T, mask
from .matmul import left, right
from .recurrent import small, weights


def ends(*values):
    return T(len(values), dtype=torch.int32, layout="contiguous", values=values)


def dense(tensor):
    """PyTorch refuses or misreads other layouts here."""
    return T(*tensor.shape, values=tensor.values, layout="contiguous")


def grouped(a, b, *rest):
    return Call(dense(left(*a)), dense(right(*b)), *rest)


def projections(features):
    return (
        weights(3 * features, features),
        small(3 * features),
        weights(features, features),
        small(features),
    )


def attention(batch, length, features, *rest):
    x = small(batch, length, features)
    return Call(x, x, weights(batch, length, features), features, 2, *projections(features), *rest)


def encoder(batch, length, features, gelu, norm_first, *rest):
    norms = [small(features), weights(features)] * 2
    layers = weights(24, features), small(24), weights(features, 24), small(features)
    settings = gelu, norm_first, 1e-5
    x = small(batch, length, features)
    return Call(x, features, 2, *projections(features), *settings, *norms, *layers, *rest)


PADDING = T(2, 3, dtype=torch.bool, values=[0, 0, 1, 0, 1, 1])


def weight_norm(shape, scales, *dim):
    return Call(dense(T(*shape, values="nonzero")), dense(T(*scales)), *dim)


WEIGHT_NORM = Op(
    [weight_norm((4, 3, 5), (4, 1, 1)), weight_norm((4, 3, 5), (1, 1, 5), 2)],
    [weight_norm((301, 523), (301, 1))],
    rounds=True,
)

OPERATORS = {
    "_grouped_mm": Op(
        [
            grouped((9, 16), (4, 16, 8), ends(2, 2, 8, 9)),
            grouped((3, 5, 8), (3, 8, 16)),
            grouped((2, 5, 8), (8, 24), ends(8, 24)),
            grouped((5, 24), (24, 8), ends(8, 24)),
            grouped((9, 16), (4, 16, 8)),
        ],
        [grouped((131, 256), (4, 256, 96), ends(40, 40, 41, 131))],
        rounds=True,
    ),
    "_native_multi_head_attention": Op(
        [
            attention(2, 3, 8),
            attention(2, 3, 8, PADDING, True, False, 1),
            attention(2, 3, 8, PADDING, False, True, 1),
            attention(2, 3, 8, mask(2, 2, 3, 3), False, True, 2),
        ],
        [attention(4, 50, 64)],
        rounds=True,
    ),
    "_transformer_encoder_layer_fwd": Op(
        [encoder(2, 3, 8, False, False), encoder(2, 3, 8, True, True, PADDING, 1)],
        [encoder(4, 50, 64, True, False)],
        rounds=True,
    ),
    "_weight_norm": WEIGHT_NORM,
    "_weight_norm_interface": WEIGHT_NORM,
}
