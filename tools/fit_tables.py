"""Prints the piecewise polynomials of aten_mini/cpu/vec/piecewise.h."""

import math
from collections.abc import Callable

import numpy as np

PIECES = 32
NAMES = {"kTanhPieces": (math.tanh, 0.3, 6), "kErfPieces": (math.erf, 0.129, 5)}
"""The function, the least width of a piece, and the degree."""

LOG_DEGREE = 3


def single(value: float) -> float:
    return float(np.float32(value))


def choose_width(function: Callable[[float], float], least: float) -> float:
    """One at whose first multiples the function is nearly a float32, as the constant terms are."""

    def rounding(width: float) -> float:
        values = [function(width * piece) for piece in range(1, 5)]
        return max(abs(single(value) / value - 1) for value in values)

    return min((single(least * (1 + step * 1e-6)) for step in range(5000)), key=rounding)


def fit(
    function: Callable[[float], float], centre: float, width: float, degree: int
) -> list[float]:
    """Least squares of the relative error at Chebyshev nodes. Each coefficient in turn is rounded,
    and the higher ones make up for that."""
    low = -width / 2 if centre else 0.0
    t = low + (width / 2 - low) * (1 + np.cos(np.pi * (np.arange(64) + 0.5) / 64)) / 2
    values = np.array([function(centre + offset) for offset in t])
    coefficients = [single(function(centre))]
    while len(coefficients) <= degree:
        rest = values - (0 if centre else t) - np.polyval(coefficients[::-1], t)
        powers = np.stack([t**n / values for n in range(len(coefficients), degree + 1)], axis=1)
        best = np.linalg.lstsq(powers, rest / values, rcond=None)[0][0]
        coefficients.append(single(best))
    return coefficients


def fit_logarithm(piece: int) -> list[float]:
    """ln(1 + f) / f - 1 as a cubic in f, where 1 + f has these five bits after its first one."""
    ends = 1 + np.array([piece, piece + 1]) / PIECES
    low, high = (ends if piece < PIECES / 2 else ends / 2) - 1
    f = low + (high - low) * (1 + np.cos(np.pi * (np.arange(64) + 0.5) / 64)) / 2
    coefficients = [0.0] if low * high == 0 else []
    while len(coefficients) <= LOG_DEGREE:
        rest = np.log1p(f) / f - 1 - np.polyval(coefficients[::-1], f)
        powers = np.stack([f**n for n in range(len(coefficients), LOG_DEGREE + 1)], axis=1)
        coefficients.append(single(np.linalg.lstsq(powers, rest, rcond=None)[0][0]))
    return coefficients


def literal(value: float) -> str:
    return f"{np.format_float_scientific(np.float32(value), trim='0')}F"


def as_rows(pieces: list[list[float]]) -> str:
    return ", ".join(f"{{{', '.join(map(literal, row))}}}" for row in zip(*pieces, strict=True))


def main() -> None:
    for name, (function, least, degree) in NAMES.items():
        width = choose_width(function, least)
        rows = as_rows([fit(function, piece * width, width, degree) for piece in range(PIECES)])
        print(f"inline constexpr Pieces<{degree}> {name} = {{{{{rows}}}, {literal(width)}}};\n")
    rows = as_rows([fit_logarithm(piece) for piece in range(PIECES)])
    print(f"alignas(64) inline constexpr float kLogPieces[{LOG_DEGREE + 1}][32] = {{{rows}}};")


if __name__ == "__main__":
    main()
