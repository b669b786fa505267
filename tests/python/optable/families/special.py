import math
from dataclasses import replace

import torch

from ..samples import LARGE, SPECIAL_PAIRS, Call, Op, T, binary, unary
from .unary import WITHIN_ONE

CHANCES = [0, 1e-30, 1e-6, 0.001, 0.1, 0.3, 0.5, 0.62, 0.9, 0.9999, 1]
FAR = Call(T(67, values=[-30, -12.5, -8, 8, 8.5, 11, 26, 80]))
OFF_THE_POLES = [-7.5, -3.25, -1.75, -0.4, 0.01, 0.5, 1, 1.46, 2, 2.5, 3.7, 7.9, 8.1, 40]
SPECIAL_FLOATS = Call(
    T(67, dtype=torch.float32, values=[math.nan, math.inf, -math.inf, 0, -0.0, 1e-30, 1e30])
)
WITH_NUMBERS = binary(
    SPECIAL_PAIRS, Call(2, T(3, 7, values="positive")), other="positive", rounds=True
)
ARGUMENTS = [0, 0.125, 1, 2.5, 7, 19, 22, 100]
POLYNOMIALS = [
    *(f"special_{shift}chebyshev_polynomial_{k}" for shift in ("", "shifted_") for k in "tuvw"),
    *(f"special_hermite_polynomial_{kind}" for kind in ("h", "he")),
    "special_laguerre_polynomial_l",
    "special_legendre_polynomial_p",
]


def of_grid(firsts, seconds, numbers=False):
    """A pointwise operator, on every pair of the values."""
    first, second = T(len(firsts), 1, values=firsts), T(19, values=seconds)
    samples = [Call(first, second), Call(T(19, values=firsts), second), Call(T(2), T(3))]
    samples += [Call(first, 3), Call(2, second)] if numbers else []
    large = Call(T(*LARGE, values=firsts), T(LARGE[1], values=seconds))
    return Op(samples, [large], rounds=True, pointwise=True)


OPERATORS = {
    "sinc": unary(SPECIAL_FLOATS, edges=[0, -0.0, 2.5]),
    "special_entr": unary(),
    # Further below 0, PyTorch's rounding of the square shows.
    "special_erfcx": unary(
        Call(T(67, values=[-2, -1.5, -0.25, -1e-3, 30, 1e4])), values="positive"
    ),
    **{
        name: unary(FAR)
        for name in (
            *("erfc", "special_ndtr", "special_log_ndtr"),
            *("i0", "special_i0e", "special_i1", "special_i1e"),
        )
    },
    "erfinv": unary(Call(T(67, values=[-0.99999, 0.999, 0.9999999])), values=WITHIN_ONE),
    "special_ndtri": unary(values=CHANCES),
    "logit": unary(Call(T(67, values=CHANCES), 0.125), values=CHANCES),
    **{
        name: unary(SPECIAL_FLOATS, values=OFF_THE_POLES, edges=[-5, -1, 0, 1])
        for name in ("lgamma", "digamma")
    },
    "mvlgamma": Op(
        [
            *(Call(T(*shape, values=[2, 3.5, 7]), 3) for shape in [(), (67,), (2, 3, 4), (0, 2)]),
            *(Call(T(5, values=[2, 3.5, 7]), p) for p in (1, 0)),
        ],
        [Call(T(*LARGE, values=[2, 3.5, 7]), 3)],
        rounds=True,
    ),
    "logaddexp": binary(SPECIAL_PAIRS, numbers=(), rounds=True),
    # For -1 and -1 it is 0 exactly, and PyTorch's error of rounding gives that zero a sign.
    "logaddexp2": replace(
        binary(SPECIAL_PAIRS, numbers=(), rounds=True), invariants=lambda result: [result + 0]
    ),
    **dict.fromkeys(("xlogy", "special_xlogy", "special_xlog1py"), WITH_NUMBERS),
    "polygamma": Op(
        [
            *(Call(n, T(3, 14, values=[0.01, 1, 1.46, 2.5, 7.9, 40, 3])) for n in (0, 1, 2, 5, -1)),
            *(Call(n, T(14, dtype=torch.float64, values=OFF_THE_POLES)) for n in (2, 3)),
            *(Call(2, T(*shape, values=[0, 1])) for shape in [(), (2,), (0, 2)]),
            Call(T(19, values=[1, 2.5]), 2),
        ],
        [Call(n, T(*LARGE, values=[1, 1.46, 2.5, 7.9, 40])) for n in (1, 2)],
        rounds=True,
    ),
    "special_zeta": of_grid([1.5, 2, 3, 7.25, 40, 1, 0.5], [0.5, 1, 2, 9.5, 100, 0], numbers=True),
    **dict.fromkeys(("igamma", "igammac"), of_grid(ARGUMENTS, ARGUMENTS)),
    "special_spherical_bessel_j0": unary(),
    **dict.fromkeys(POLYNOMIALS, of_grid([-2, -0.5, 0, 0.25, 1, 1.5], [0, 1, 2, 3, 5, 2.5], True)),
}
