"""Prints the float64 polynomials of aten_mini/cpu/vec/fits.h."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp

mp.dps = 80

TOLERANCE = 2.0**-56
"""An eighth of an ulp at most."""
NODES = 96


@dataclass(frozen=True)
class Fit:
    """A function of t, and the relative error of the result for each unit of error in it."""

    name: str
    low: float
    high: float
    function: Callable[[Any], Any]
    weight: Callable[[Any], Any]


def odd_fit(name: str, function: Callable[[Any], Any], high: float, slope: int = 1) -> Fit:
    """The p for which function(a) = slope a + a^3 p(a^2)."""
    return Fit(
        name,
        0,
        high,
        lambda z: (function(mp.sqrt(z)) - slope * mp.sqrt(z)) / z**1.5,
        lambda z: z**1.5 / function(mp.sqrt(z)),
    )


FITS = [
    Fit("exp", -0.347, 0.347, lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / mp.expm1(r)),
    odd_fit("log", lambda s: 2 * mp.atanh(s), 0.0295, slope=2),
    odd_fit("sinh", mp.sinh, 1),
    odd_fit("tanh", mp.tanh, 0.625**2),
    Fit(
        "erf",
        0,
        1,
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
    ),
    Fit("erfc", 1, 6, lambda a: mp.log(mp.erfc(a)) / a, lambda a: a * mp.erfc(a)),
    odd_fit("sin", mp.sin, 0.617),
    Fit("cos", 0, 0.617, lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2, lambda z: z**2),
    odd_fit("tan", mp.tan, 0.617),
    odd_fit("atan", mp.atan, 1),
    odd_fit("asin", mp.asin, 0.25),
]


def solve(fit: Fit, terms: int) -> tuple[list[float], float]:
    """Weighted least squares at Chebyshev nodes, and the largest error there. Each coefficient in
    turn is rounded, and the higher ones make up for that."""
    spread = [(1 + mp.cospi(mp.mpf(i + 0.5) / NODES)) / 2 for i in range(NODES)]
    nodes = [fit.low + (fit.high - fit.low) * part for part in spread]
    powers = mp.matrix([[fit.weight(t) * t**n for n in range(terms)] for t in nodes])
    rest = mp.matrix([fit.weight(t) * fit.function(t) for t in nodes])
    products = powers.T * powers
    coefficients: list[float] = []
    for n in range(terms):
        coefficients.append(float(mp.lu_solve(products[n:, n:], powers[:, n:].T * rest)[0]))
        rest -= powers[:, n] * coefficients[-1]
    return coefficients, float(mp.norm(rest, mp.inf))


def main() -> None:
    for fit in FITS:
        trials = (solve(fit, terms) for terms in range(5, 30))
        shortest = next(coefficients for coefficients, error in trials if error < TOLERANCE)
        print(f"AT_INLINE Doubles {fit.name}(Doubles t) {{")
        print(f"  return polynomial(t, {', '.join(map(repr, shortest))});\n}}")


if __name__ == "__main__":
    main()
