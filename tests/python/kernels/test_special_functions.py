"""The special functions against mpmath, by relative error, which the sample table cannot see."""

import math

import pytest
import torch
from mpmath import mp

import aten_mini as am

pytestmark = pytest.mark.kernel


def spread(low, high):
    return torch.linspace(low, high, 97, dtype=torch.float64)


def magnitudes(low, high):
    return 10 ** spread(low, high)


def ndtri(p):
    start = torch.special.ndtri(torch.tensor(float(p), dtype=torch.float64)).item()
    return mp.findroot(lambda x: mp.log(mp.ncdf(x) / p), start)


def scaled_bessel(order):
    return lambda x: mp.besseli(order, x) * mp.exp(-abs(x))


WIDE = [spread(-9, 9), magnitudes(-30, 1)]

FUNCTIONS = {
    "exp2": (lambda x: 2**x, [spread(-120, 120), *WIDE]),
    "erfc": (mp.erfc, [spread(-9, 9), magnitudes(-30, 0)]),
    "erfcx": (lambda x: mp.erfc(x) * mp.exp(x * x), [*WIDE, magnitudes(1, 9)]),
    "erfinv": (mp.erfinv, [spread(-0.99, 0.99), magnitudes(-30, -1), 1 - magnitudes(-7, -1)]),
    "ndtr": (mp.ncdf, [spread(-12, 9)]),
    "ndtri": (ndtri, [spread(0.01, 0.98), magnitudes(-37, -1), 1 - magnitudes(-7, -1)]),
    "log_ndtr": (lambda x: mp.log(mp.ncdf(x)), [spread(-40, 9), -magnitudes(1, 9)]),
    "gammaln": (mp.loggamma, [spread(0.01, 12), magnitudes(-30, 30)]),
    "digamma": (mp.digamma, [spread(0.01, 0.9), spread(3, 20), magnitudes(1, 30)]),
    "sinc": (mp.sincpi, WIDE),
    "i0": (lambda x: mp.besseli(0, x), [*WIDE, spread(8, 85)]),
    "i1": (lambda x: mp.besseli(1, x), [*WIDE, spread(8, 85)]),
    "i0e": (scaled_bessel(0), [*WIDE, magnitudes(1, 30)]),
    "i1e": (scaled_bessel(1), [*WIDE, magnitudes(1, 30)]),
}


@pytest.mark.parametrize("dtype", [am.float32, am.float64])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_relative_error_is_within_eight_epsilons(name, dtype, device):
    exact, ranges = FUNCTIONS[name]
    arguments = am.from_dlpack(torch.cat(ranges)).to(device, dtype)
    results = getattr(am.special, name)(arguments)
    with mp.workdps(50):
        for x, result in zip(arguments.tolist(), results.tolist(), strict=True):
            wanted = exact(mp.mpf(x))
            assert abs(result - wanted) <= 8 * am.finfo(dtype).eps * abs(wanted), x


@pytest.mark.parametrize("dtype", [am.float32, am.float64])
@pytest.mark.parametrize("order", [1, 2, 5])
def test_polygamma_is_within_eight_epsilons(order, dtype, device):
    below_zero = [torch.arange(-9, 0) + 0.3] if order % 2 else []
    places = torch.cat([spread(0.01, 20), magnitudes(-3, 5), *below_zero])
    arguments = am.from_dlpack(places).to(device, dtype)
    with mp.workdps(30):
        for x, result in zip(arguments.tolist(), arguments.polygamma(order).tolist(), strict=True):
            wanted = mp.polygamma(order, x)
            assert abs(result - wanted) <= 8 * am.finfo(dtype).eps * abs(wanted), x


@pytest.mark.parametrize(("dtype", "error"), [(am.float32, 2e-7), (am.float64, 1e-12)])
@pytest.mark.parametrize("a", [0.25, 1.0, 7.5, 40.0, 1000.0])
def test_both_incomplete_gamma_functions_are_accurate_in_their_tails(a, dtype, error, device):
    ends = am.linspace(max(0.125, a - 6 * a**0.5), a + 9 * a**0.5, 25, dtype=dtype, device=device)
    shapes = am.full_like(ends, a)
    lower, upper = shapes.igamma(ends).tolist(), shapes.igammac(ends).tolist()
    with mp.workdps(50):
        for x, below, above in zip(ends.tolist(), lower, upper, strict=True):
            wanted = mp.gammainc(a, 0, x, regularized=True)
            assert abs(below - wanted) <= error * wanted, x
            assert abs(above - (1 - wanted)) <= 10 * error * (1 - wanted), x


@pytest.mark.parametrize("dtype", [am.float16, am.bfloat16])
def test_nextafter_steps_through_every_16_bit_float(dtype, device):
    numbers = am.arange(1 << 15, dtype=am.int16, device=device).view(dtype)
    rising = numbers[~numbers.isnan()]
    for line in (rising, -rising):
        assert line[:-1].nextafter(line[-1]).equal(line[1:])
        assert line[1:].nextafter(line[0]).equal(line[:-1])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_nextafter_is_exact_around_every_power_of_two(dtype, device):
    powers = (2.0 ** torch.arange(-1074, 1024, dtype=torch.float64)).to(dtype)
    numbers = torch.cat([powers, -powers, powers * 1.5, powers.nextafter(torch.tensor(0.0))])
    for end in torch.tensor([math.inf, 0, -math.inf], dtype=dtype):
        mine = am.nextafter(*(am.from_dlpack(t).to(device) for t in (numbers, end)))
        assert mine.tolist() == numbers.nextafter(end).tolist()
