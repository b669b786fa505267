"""Sizes, magnitudes and aliases at the edge of what a kernel can be given."""

import math

import pytest
import torch

import aten_mini as am
import aten_mini.nn.functional as F


def expanded(*shape, dtype=None):
    return am.ones([1] * len(shape), dtype=dtype).expand(shape)


@pytest.mark.parametrize(
    "call",
    [
        lambda: F.interpolate(expanded(1, 1, 2**59), size=2, mode="linear"),
        lambda: F.interpolate(expanded(1, 1, 1, 2**59 - 2), size=(1, 2), mode="bilinear"),
        lambda: F.conv2d(
            am.ones(1, 4, 1, 1), expanded(4, 1, 2**29, 2**30), padding=(2**28, 2**29), groups=4
        ),
        lambda: expanded(2**62, dtype=am.uint8).argmax(),
        lambda: expanded(2**62, dtype=am.uint8).topk(1),
    ],
)
def test_working_memory_beyond_63_bits_is_an_error(call):
    with pytest.raises(RuntimeError, match="overflow"):
        call()


def test_a_16_bit_scatter_sum_is_rounded_once():
    ones, index = am.ones(600, dtype=am.bfloat16), am.zeros(600, dtype=am.int64)
    assert am.zeros(1, dtype=am.bfloat16).scatter_add_(0, index, ones).item() == 600


def test_a_long_window_keeps_its_precision():
    assert F.adaptive_avg_pool1d(am.full((1, 1, 10**6), 0.1), 1).item() == pytest.approx(0.1)


@pytest.mark.parametrize("size", [1e20, 1e-23])
def test_a_deviation_survives_squares_outside_float32(size):
    assert am.tensor([size, -size]).std().item() / size == pytest.approx(math.sqrt(2))


def test_no_elements_have_no_variance():
    assert math.isnan(am.var(am.empty(0), 0, correction=-1).item())


def test_equal_elements_normalise_to_zero():
    assert am.layer_norm(am.full((19,), 8.4), (19,)).tolist() == [0] * 19


def test_an_update_may_take_its_value_from_its_own_tensor():
    x = am.arange(3.0)
    assert x.masked_fill_(am.tensor([True, True, False]), x[1]).tolist() == [1, 1, 2]


def test_a_tensor_that_stands_twice_in_a_list_of_outputs_is_not_resized():
    out = am.empty(0)
    with pytest.raises(RuntimeError, match="also entry"):
        am.ops.aten.split_with_sizes_copy.out(am.ones(3), [2, 1], out=[out, out])
    assert out.shape == (0,)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int32", "int64", "float16", "float32", "bool"])
@pytest.mark.parametrize("value", [100, 300, -300, 2**40, 1e9, 1e300, float("nan")])
def test_a_value_to_fill_with_is_checked_as_in_pytorch(dtype, value):
    def outcomes(library):
        x, mask = library.zeros(2, dtype=getattr(library, dtype)), library.tensor([True, False])
        held = library.tensor(value, dtype=type(value))
        for call in (
            lambda: x.masked_fill(mask, held),
            lambda: x.clone().masked_fill_(mask, held),
            lambda: library.where(mask, x, value),
            lambda: library.where(mask, value, x),
        ):
            try:
                yield str(call().tolist())
            except RuntimeError:
                yield "refused"

    assert list(outcomes(am)) == list(outcomes(torch))
