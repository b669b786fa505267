"""Attention skips the keys that a mask hides, and shares few queries out among threads."""

import math

import pytest
import torch
from torch.nn import functional as F

import aten_mini

LOWEST = torch.finfo(torch.float32).min


def attend(*tensors, **options):
    ours = aten_mini.nn.functional.scaled_dot_product_attention(
        *map(aten_mini.from_dlpack, tensors), enable_gqa=True, **options
    )
    return torch.from_dlpack(ours)


def masks(queries, keys):
    places, rows = torch.arange(keys), torch.arange(queries)[:, None]
    yield places <= rows + keys // 3
    yield (places < 3) | ((places - rows - keys // 2).abs() < 20)
    yield (places >= keys - 1).expand(queries, keys)
    yield (places >= torch.tensor([0, keys // 2])[:, None, None, None]) & (rows >= 0)
    yield (places < 40) & (torch.arange(6)[:, None, None] % 2 == 0) & (rows % 3 < 2)
    yield torch.zeros(queries, keys, dtype=torch.bool)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
@pytest.mark.parametrize(("queries", "keys"), [(1, 1000), (1, 129), (4, 600), (9, 33), (200, 700)])
@pytest.mark.parametrize("hidden", [None, -math.inf, LOWEST])
def test_results_under_masks_with_gaps(queries, keys, hidden, dtype):
    torch.manual_seed(0)
    q, (k, v) = torch.randn(2, 6, queries, 20).to(dtype), torch.randn(2, 2, 2, keys, 20).to(dtype)
    for mask in masks(queries, keys):
        mask = mask if hidden is None else torch.where(mask, 0.0, hidden)
        wide = (x.double() for x in (q, k, v))
        added = mask if hidden is None else mask.double()
        expected = F.scaled_dot_product_attention(*wide, added, enable_gqa=True).to(dtype)
        torch.testing.assert_close(attend(q, k, v, mask), expected)


@pytest.mark.parametrize("queries", [1, 50])
@pytest.mark.parametrize("hidden", [None, -math.inf, LOWEST])
def test_hidden_keys_and_values_are_not_read(queries, hidden):
    q, (k, v) = torch.randn(1, 4, queries, 16), torch.randn(2, 1, 2, 900, 16)
    mask = (torch.arange(900) < 200) | (torch.arange(900) > 800)
    mask = (mask if hidden is None else torch.where(mask, 0.0, hidden)).expand(queries, 900)
    expected = attend(q, k, v, mask)
    k[..., 200:801, :] = v[..., 200:801, :] = math.nan
    assert torch.equal(attend(q, k, v, mask), expected)


def test_one_query_gives_the_same_bits_on_any_number_of_threads():
    tensors = torch.randn(1, 9, 1, 64), *torch.randn(2, 1, 3, 1500, 64)
    before, results = aten_mini.get_num_threads(), []
    for threads in (1, 2, 5):
        aten_mini.set_num_threads(threads)
        results.append(attend(*tensors))
    aten_mini.set_num_threads(before)
    assert all(torch.equal(result, results[0]) for result in results)
