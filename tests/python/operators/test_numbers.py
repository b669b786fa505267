"""Numerical promises whose expected values come from mathematics."""

import pytest

import aten_mini

pytestmark = pytest.mark.kernel
aten = aten_mini.ops.aten
FLOATS = [aten_mini.float32, aten_mini.float64, aten_mini.float16, aten_mini.bfloat16]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("repeats", [1, 40])
def test_slopes_at_the_kinks(dtype, repeats, device):
    kinks = aten_mini.tensor([-3, 3] * repeats, dtype=dtype, device=device)
    ones = aten_mini.ones_like(kinks)
    assert aten.hardswish_backward(ones, kinks).tolist() == [0, 1] * repeats
    assert aten.hardsigmoid_backward(ones, kinks).tolist() == [0, 0] * repeats


def test_a_python_number_is_not_rounded_to_16_bits(device):
    small = aten_mini.full((40,), 2.0**-10, dtype=aten_mini.float16, device=device)
    assert (small * 2.0**20).tolist() == [1024] * 40  # the factor is infinite in float16
    ones = aten_mini.ones(40, dtype=aten_mini.bfloat16, device=device)
    assert (ones - (1 + 2.0**-12)).tolist() == [-(2.0**-12)] * 40  # the term is 1 in bfloat16


@pytest.mark.parametrize("shape, dim", [((2**22,), 0), ((2**21, 2), 0), ((2, 2**21), 1)])
@pytest.mark.parametrize("step", [1, 2])
def test_long_sums_keep_their_accuracy(shape, dim, step, device):
    tenth = aten_mini.tensor(0.1).item()
    values = aten_mini.full((*shape, step), tenth, device=device)[..., 0]
    for total in values.sum(dim).view(-1).tolist():
        assert total == pytest.approx(tenth * shape[dim], rel=1e-6)


@pytest.mark.parametrize("dtype", FLOATS[2:])
def test_16_bit_sums_round_once(dtype, device):
    assert aten_mini.ones(4096, 3, dtype=dtype, device=device).sum(0).tolist() == [4096] * 3


@pytest.mark.parametrize("mode", ["trunc", "floor"])
@pytest.mark.parametrize("dtype", [aten_mini.uint8, aten_mini.int32, aten_mini.int64])
def test_integer_division_by_zero_is_an_error(mode, dtype):
    divisors = aten_mini.ones(200_000, dtype=dtype)
    divisors[-1] = 0
    with pytest.raises(RuntimeError, match=r"(?i)zero"):
        aten_mini.div(divisors, divisors, rounding_mode=mode)


@pytest.mark.parametrize("mode", ["trunc", "floor"])
@pytest.mark.parametrize("dtype, bits", [(aten_mini.int32, 32), (aten_mini.int64, 64)])
def test_the_one_overflowing_division_wraps(mode, dtype, bits, device):
    lowest = aten_mini.full((20,), -(2 ** (bits - 1)), dtype=dtype, device=device)
    assert aten_mini.div(lowest, -1, rounding_mode=mode).tolist() == lowest.tolist()


@pytest.mark.parametrize("before, after, scale", [(7, 23, None), (23, 7, None), (9, 18, 1.3)])
def test_upsampling_backward_is_the_transpose_of_forward(before, after, scale, device):
    basis = aten_mini.eye(before, device=device)[None], aten_mini.eye(after, device=device)[None]
    forward = aten.upsample_nearest1d(basis[0], [after], scale)
    backward = aten.upsample_nearest1d_backward(basis[1], [after], [1, after, before], scale)
    assert backward.mT.tolist() == forward.tolist()
