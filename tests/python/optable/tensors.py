"""Equal tensors for both libraries, in each layout, with guard values around their elements."""

import functools
import math

import torch

import aten_mini

LAYOUTS = ("contiguous", "transposed", "sliced", "expanded", "channels_last", "offset")

_GUARD = 1
_MARGIN = 3


@functools.cache
def ours(value):
    """aten_mini's dtype or memory format for PyTorch's."""
    return getattr(aten_mini, str(value).removeprefix("torch."))


@functools.cache
def theirs(dtype):
    return getattr(torch, str(dtype).removeprefix("aten_mini."))


def to_torch(tensor):
    """The same memory if it is on the CPU."""
    on_host = tensor if tensor.is_cpu else tensor.cpu()
    return torch.from_dlpack(on_host.__dlpack__(max_version=(1, 0)))


def from_torch(tensor, device):
    """A copy in memory of our own."""
    return aten_mini.from_dlpack(tensor).to(device, copy=True)


@functools.cache
def geometry(shape, layout):
    """The strides and the offset of a tensor of `shape` in `layout`."""
    order = list(range(len(shape)))
    if layout == "transposed":
        order.reverse()
    elif layout == "channels_last" and len(shape) >= 3:
        order.append(order.pop(1))
    strides, step = [0] * len(shape), 2 if layout == "sliced" else 1
    for dim in reversed(order):
        strides[dim] = step
        step *= max(shape[dim], 1) + (layout == "sliced")
    if layout == "expanded" and shape:
        strides[0] = 0
    return tuple(strides), _MARGIN if layout in ("sliced", "offset") else 0


def _special(dtype):
    if not dtype.is_floating_point:
        info = torch.iinfo(torch.uint8 if dtype is torch.bool else dtype)
        return [0, 1, -1, info.min, info.max, info.min + 1, info.max - 1, 2, -7]
    info = torch.finfo(dtype)
    positive = [0.0, math.inf, info.tiny / 4, info.tiny, info.max / 8, 1.0, 2.5]
    return [math.nan, *positive, *(-value for value in positive)]


def make_values(count, dtype, values, seed):
    if dtype.is_complex:
        real = make_values(count, dtype.to_real(), values, seed)
        return torch.complex(real, make_values(count, dtype.to_real(), values, seed + 50).flip(0))
    if values == "special":
        values = _special(dtype)
    if not isinstance(values, str):
        wide = torch.float64 if dtype.is_floating_point else torch.int64
        pattern = torch.tensor(
            [v if dtype.is_floating_point else int(v) for v in values], dtype=wide
        )
        return pattern.repeat(count // len(values) + 1)[:count].to(dtype)
    draws = torch.rand(count, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))
    if dtype is torch.bool:
        return draws < (0.5 if values == "any" else 1)
    draws = draws * 9 if values == "positive" or dtype is torch.uint8 else draws * 18 - 9
    return (draws + draws.sign() if values == "nonzero" else draws).to(dtype)


def make_matrices(shape, dtype, values, seed):
    """Small elements around a graded diagonal, which keeps the eigenvalues apart and above 0."""
    rows, columns = shape[-2:]
    noise = make_values(math.prod(shape), torch.float64, "any", seed).view(shape)
    noise = noise / (20 * math.sqrt(max(rows, columns, 1)))
    diagonal = torch.eye(rows, columns) * torch.linspace(1, 2, columns)
    if values == "definite":
        return ((noise + noise.mT) / 2 + diagonal).to(dtype)
    return (noise + diagonal).roll(1, -2).to(dtype)


@functools.lru_cache(maxsize=4096)
def _filled_storage(shape, dtype, layout, values, seed):
    """The same memory for both libraries, which only ever copy it."""
    strides, offset = geometry(shape, layout)
    span = sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True)) + 1
    storage = torch.full((offset + max(span, 0) + _MARGIN,), _GUARD, dtype=dtype)
    distinct = [
        min(size, 1) if stride == 0 else size for size, stride in zip(shape, strides, strict=True)
    ]
    if values in ("regular", "definite"):
        elements = make_matrices(distinct, dtype, values, seed)
    else:
        elements = make_values(math.prod(distinct), dtype, values, seed).view(distinct)
    storage.as_strided(distinct, strides, offset).copy_(elements)
    return storage, aten_mini.from_dlpack(storage)


class Operand:
    """A tensor argument, and the whole storage of which it is a view.

    `device` is one of ours, or None for PyTorch.
    """

    def __init__(self, shape, dtype, layout, device, values="any", seed=0):
        shape = tuple(shape)
        self.initial, shared = _filled_storage(shape, dtype, layout, values, seed)
        self.storage = self.initial.clone() if device is None else shared.to(device, copy=True)
        self._geometry = (shape, *geometry(shape, layout))
        self.tensor = self.storage.as_strided(*self._geometry)
        if device is None:
            self.tensor = self.tensor.detach()  # autograd refuses some calls on a view

    def has_its_geometry(self):
        tensor = self.tensor
        return (tensor.shape, tensor.stride(), tensor.storage_offset()) == self._geometry

    def is_unchanged(self):
        if not self.has_its_geometry():
            return False
        return self.storage.is_meta or same_bits(to_torch(self.storage), self.initial)

    def has_intact_gaps(self):
        now = to_torch(self.storage).clone()
        for storage in (now, before := self.initial.clone()):
            storage.as_strided(*self._geometry).zero_()
        return same_bits(now, before)


_BITS = {2: torch.int16, 4: torch.int32, 8: torch.int64}


def same_bits(a, b):
    if a.dtype is not b.dtype:
        return False
    if a.is_complex():
        a, b = torch.view_as_real(a.resolve_conj()), torch.view_as_real(b.resolve_conj())
    if a.is_floating_point():
        a, b = a.view(_BITS[a.itemsize]), b.view(_BITS[b.itemsize])
    return torch.equal(a, b)


def assert_values(actual, expected, rounds=False):
    """Equal, with the signs of zeros; or, if the operator rounds, within PyTorch's tolerances."""
    if same_bits(actual, expected):
        return
    is_inexact = expected.is_floating_point() or expected.is_complex()
    exact = {} if rounds and is_inexact else {"rtol": 0, "atol": 0}
    torch.testing.assert_close(actual, expected, equal_nan=True, **exact)
    if expected.is_complex():  # PyTorch's vector and scalar paths disagree on the signs of zeros
        return
    zeros = (actual == 0) & (expected == 0)
    assert torch.equal(actual[zeros].signbit(), expected[zeros].signbit()), "a zero's sign differs"


def assert_normwise(actual, expected):
    """Within a few dozen roundings of the largest element."""
    if not (expected.is_floating_point() or expected.is_complex()) or expected.numel() == 0:
        return assert_values(actual, expected)
    largest = expected.abs().nan_to_num(0, 0, 0).max().item()
    atol = largest * max(torch.finfo(expected.dtype).eps, 64 * torch.finfo(torch.float32).eps)
    if expected.dtype.to_real() is torch.float64:
        atol = largest * 256 * torch.finfo(torch.float64).eps
    return torch.testing.assert_close(actual, expected, rtol=0, atol=atol, equal_nan=True)
