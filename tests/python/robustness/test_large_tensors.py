"""Indices past 2^31. It takes 7 GB of memory."""

import os

import pytest

import aten_mini as am


@pytest.mark.skipif(not os.environ.get("ATEN_MINI_TEST_EXHAUSTIVE"), reason="it is large")
def test_more_than_two_billion_elements():
    rows, columns = 2**15 + 1, 2**16
    count = rows * columns
    last = count - 1
    x = am.ones(count, dtype=am.uint8)
    x[last] = 5
    x.add_(1)
    assert x.sum().item() == 2 * count + 4
    assert x.argmax().item() == last
    assert (x > 2).nonzero().tolist() == [[last]]
    assert x[am.tensor([last, 0])].tolist() == [6, 2]
    assert x.flip(0)[:2].tolist() == [6, 2]
    assert am.cat([x[:3], x])[-2:].tolist() == [2, 6]
    matrix = x.view(rows, columns)
    assert matrix.amax(0)[-2:].tolist() == matrix.amax(1)[-2:].tolist() == [2, 6]
    assert matrix.T.contiguous()[-1, -2:].tolist() == [2, 6]
    assert (matrix * matrix[-1])[-2:, -2:].tolist() == [[4, 12], [4, 36]]
