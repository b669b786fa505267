"""Prints the polynomials of aten_mini/ops/special_fits.h."""

from dataclasses import replace
from functools import cache
from typing import Any

from mpmath import mp

from fit_doubles import Fit, solve


def scaled_erfc(t: Any) -> Any:
    share = (t + 1) / 2
    a = 3 * share / (1 - share)
    return (mp.erfc(a) * mp.exp(a * a) * (1 + 2 * a) - 1) / share


def inverse_erf(w: Any) -> Any:
    """erfinv(x) / x, where w = -ln(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) * (1 + x)) + w, mp.sqrt(w)) / x


def inverse_erf_tail(t: Any) -> Any:
    """erfcinv(e^-q) / sqrt(q)."""
    q = (t + mp.mpf(13) / 32) ** -4
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) + q, mp.sqrt(q)) / mp.sqrt(q)


def stirling(z: Any) -> Any:
    x = 1 / mp.sqrt(z)
    return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x


def digamma_tail(z: Any) -> Any:
    x = 1 / mp.sqrt(z)
    return (mp.log(x) - 1 / (2 * x) - mp.digamma(x)) / z


def bessel_fits(order: int) -> list[Fit]:
    def near(z: Any) -> Any:
        half = 4 * mp.sqrt(z)
        return mp.besseli(order, 2 * half) / half**order

    def far(t: Any) -> Any:
        x = 16 / (t + 1)
        return mp.besseli(order, x) * mp.exp(-x) * mp.sqrt(x)

    return [
        Fit(f"bessel_i{order}", 0, 1, lambda z: (near(z) - 1) / z, lambda z: z / near(z)),
        Fit(f"bessel_i{order}_tail", -1, 1, far, lambda t: 2),
    ]


FITS = [
    Fit("scaled_erfc", -1, 1, scaled_erfc, lambda t: (t + 1) / 2),
    Fit("inverse_erf", -3, 3, lambda t: inverse_erf(t + 3), lambda t: 1 / mp.sqrt(t + 4)),
    Fit("inverse_erf_tail", -0.216, 0.216, inverse_erf_tail, lambda t: 1),
    Fit("log_gamma", -0.5, 0.5, lambda t: mp.loggamma(2 + t) / t, lambda t: 1.5),
    Fit("stirling", 0, 1 / 64, stirling, lambda z: mp.sqrt(z) / 8),
    Fit("digamma_tail", 0, 1 / 64, digamma_tail, lambda z: z),
    Fit("sinc", 0, 0.25, lambda z: (mp.sincpi(mp.sqrt(z)) - 1) / z, lambda z: 1.6 * z),
    *bessel_fits(0),
    *bessel_fits(1),
]


def shortest(fit: Fit, tolerance: float, least: int) -> list[float]:
    trials = (solve(fit, terms) for terms in range(least, 40))
    return next(coefficients for coefficients, error in trials if error < tolerance)


def main() -> None:
    for fit in FITS:
        cached = replace(fit, function=cache(fit.function), weight=cache(fit.weight))
        singles = shortest(cached, 2.0**-26, 2)
        doubles = shortest(cached, 2.0**-53, 2 * len(singles) - 2)
        print(f"template <class T>\nAT_HOST_DEVICE T {fit.name}(T t) {{")
        print(f"  if (is_single<T>) return horner(t, {', '.join(f'{c:.9g}' for c in singles)});")
        print(f"  return horner(t, {', '.join(map(repr, doubles))});\n}}\n")


if __name__ == "__main__":
    main()
