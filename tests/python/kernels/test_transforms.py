"""Fourier transforms by each of their routes, against NumPy's in float64."""

import numpy as np
import pytest

import aten_mini
from aten_mini import fft

pytestmark = pytest.mark.kernel

# All short ones; blocks beyond the first-level cache; the largest butterfly; lines in four steps;
# and a large prime factor, whose convolution is short or long.
LENGTHS = [
    *range(1, 70),
    400,
    1024,
    2 * 3**6,
    127 * 6,
    4096,
    4100,
    9000,
    2**15,
    131,
    2 * 1009,
    10007,
]


def assert_near(actual, expected, dtype):
    error = np.linalg.norm(actual.numpy() - expected)
    assert actual.shape == expected.shape
    assert error <= 8 * np.finfo(dtype).eps * np.linalg.norm(expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("axis", [0, 1])
def test_every_length_in_both_directions(dtype, axis):
    generator = np.random.default_rng(0)
    for length in LENGTHS:
        shape = (length, 19 if length < 2000 else 3)[:: 1 if axis == 0 else -1]
        real, imag = generator.standard_normal((2, *shape)).astype(dtype)
        for name, array in [
            *((name, real + 1j * imag) for name in ("fft", "ifft", "irfft")),
            *((name, real) for name in ("fft", "rfft")),
        ]:
            wide = array.astype(np.result_type(array, np.float64))
            actual = getattr(fft, name)(aten_mini.tensor(array), length, axis)
            assert_near(actual, getattr(np.fft, name)(wide, length, axis), dtype)


@pytest.mark.parametrize("length", [6, 7, 262, 10000])
def test_the_ends_of_a_real_spectrum_are_real(length):
    spectrum = fft.rfft(aten_mini.randn(3, length))
    assert not spectrum.imag[:, [0, -1] if length % 2 == 0 else [0]].any()


def test_a_line_does_not_depend_on_its_neighbours():
    lines = aten_mini.randn(21, 400)
    lines[3] = float("nan")
    assert aten_mini.equal(fft.rfft(lines)[4], fft.rfft(lines[4]))


def test_istft_undoes_stft():
    signal, window = aten_mini.randn(2, 40000), aten_mini.tensor(np.hanning(401)[:-1]).float()
    spectra = signal.stft(400, 160, window=window, return_complex=True)
    assert (spectra.istft(400, 160, window=window) - signal).abs().max() < 1e-5
    with pytest.raises(RuntimeError, match="add up to 0"):
        spectra.istft(400, 160, window=window, center=False)
