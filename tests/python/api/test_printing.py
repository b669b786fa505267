import math

import pytest
import torch

import aten_mini as am

CASES = """
lib.tensor(3)
lib.tensor(2.5)
lib.tensor([1.0, -20.0, 0.0])
lib.tensor([0.5, -1.25])
lib.tensor([1e-7, 1.0])
lib.tensor([True, False])
lib.tensor([nan, -inf, 1.5])
lib.arange(12).reshape(2, 2, 3)
lib.arange(50)
lib.ones(2, 2, dtype=lib.float64)
lib.zeros(16, dtype=lib.bfloat16)
lib.arange(4000).reshape(40, 100)
lib.empty(0)
lib.empty(2, 0, dtype=lib.int64)
lib.empty(2, 3, device="meta")
lib.empty((), dtype=lib.int8, device="meta")
"""


@pytest.mark.parametrize("text", CASES.strip().splitlines())
def test_reads_like_pytorchs(text):
    mine, other = (
        repr(eval(text, {"lib": lib, "nan": math.nan, "inf": math.inf})) for lib in (am, torch)
    )
    assert mine.split() == other.replace("torch", "aten_mini").split()
    assert all(len(line) <= 80 for line in mine.splitlines())


def test_columns_line_up():
    assert repr(am.tensor([[1, -200], [30, 4]])) == "tensor([[   1, -200],\n        [  30,    4]])"


@pytest.mark.parametrize("shape", [(10**9, 10**9), (2,) * 60, (7,) * 20])
def test_the_text_of_a_huge_tensor_is_bounded(shape):
    assert 1 <= repr(am.ones(()).expand(shape)).count("1.") <= 1500
