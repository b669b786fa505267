"""`aten_mini.testing` passes and fails where PyTorch's does."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from optable.samples import ALL_DTYPES
from optable.tensors import ours

import aten_mini as am

COMPARISONS = """
x, x + 1e-6
x, x + 1e-3
x, x + 1e-3, rtol=0, atol=1e-2
x, x, rtol=0
x.half(), x.half() * 1.0005
x.long(), x.long() + 1
x, x.double()
x, x.double(), check_dtype=False
x, x[0]
x, x.T.contiguous().T, check_stride=True
x / 0, x / 0
x / 0, x / 0, equal_nan=True
x.to("meta"), x.to("meta")
x.to("meta"), x
[x, {"a": 1.0, "b": None}], (x, {"a": 1 + 1e-9, "b": None})
[x, {"a": 1.0}], [x, {"a": 1.001}]
{"a": x}, {"b": x}
[x], [x, x]
np.ones(2), np.ones(2) + 1e-9
np.ones(2), x
1, 1.0
"a", "a"
"""


def outcome(text, lib):
    names = {"lib": lib, "np": np, "x": lib.arange(6.0).view(2, 3)}
    try:
        eval(f"lib.testing.assert_close({text})", names)
    except (AssertionError, TypeError, ValueError) as error:
        return type(error)
    return None


@pytest.mark.parametrize("text", COMPARISONS.strip().splitlines())
def test_assert_close_judges_as_pytorchs(text):
    assert outcome(text, am) is outcome(text, torch)


def test_a_failure_says_where_and_by_how_much():
    actual, expected = {"y": [am.tensor([1.0, 2, 9])]}, {"y": [am.tensor([1.5, 2, 3])]}
    with pytest.raises(
        AssertionError, match=r"2 of 3 .* \['y'\]\[0\].* at \(2,\), is 9.0 where 3.0"
    ):
        am.testing.assert_close(actual, expected)
    with pytest.raises(AssertionError, match=r"^ASSERT_CLOSE"):
        am.testing.assert_close(actual, expected, msg=str.upper)


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_make_tensor_has_pytorchs_ranges_and_layouts(dtype):
    for options in [{}, {"low": 0, "high": 2, "exclude_zero": True}, {"noncontiguous": True}]:
        mine = am.testing.make_tensor(50, 60, dtype=ours(dtype), device="cpu", **options)
        wanted = torch.testing.make_tensor(50, 60, dtype=dtype, device="cpu", **options)
        assert (mine.dtype, mine.shape, mine.stride()) == (ours(dtype), (50, 60), wanted.stride())
        ends = [float(end) for tensor in (mine, wanted) for end in (tensor.min(), tensor.max())]
        assert ends[:2] == pytest.approx(ends[2:], abs=0.2)
    with pytest.raises(ValueError, match="below high"):
        am.testing.make_tensor((2,), dtype=ours(dtype), device="cpu", low=1, high=0)


def test_the_helpers_are_imported_at_their_first_use():
    code = """
import sys, aten_mini
assert "aten_mini.testing._helpers" not in sys.modules
assert aten_mini.testing.assert_close is sys.modules["aten_mini.testing._helpers"].assert_close
"""
    subprocess.run([sys.executable, "-c", code], check=True)
