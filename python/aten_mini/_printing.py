"""The text of a tensor."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from . import _C

_PREFIX = "tensor("
_LINE_WIDTH = 80
_PRECISION = 4
_SUMMARY_THRESHOLD = 1000
"""A tensor with more elements shows only the edges of each dimension."""

_EDGE_ITEMS = 3
_MOST_SHOWN = 1500
"""Bounds the text of a tensor with so many dimensions that even its edges are too many."""


def format_tensor(tensor: _C.Tensor) -> str:
    """The elements, and after them whatever they do not reveal."""
    shows_values = tensor.numel() > 0 and not tensor.is_meta
    notes = [] if tensor.is_cpu else [f"device='{tensor.device}'"]
    if tensor.is_meta or (not shows_values and tensor.ndim != 1):
        notes.append(f"size={tuple(tensor.shape)}")
    implied = (_C.float32, _C.complex64, _C.int64, _C.bool) if shows_values else (_C.float32,)
    if tensor.dtype not in implied:
        notes.append(f"dtype={tensor.dtype}")

    text = _PREFIX + (_format_values(tensor) if shows_values else "..." if tensor.is_meta else "[]")
    for note in notes:
        fits = len(text.rpartition("\n")[2]) + len(note) + len(", )") <= _LINE_WIDTH
        text += (", " if fits else ",\n" + " " * len(_PREFIX)) + note
    return text + ")"


def _format_values(tensor: _C.Tensor) -> str:
    is_large = tensor.numel() > _SUMMARY_THRESHOLD
    shown = _edges(tensor, _MOST_SHOWN) if is_large else tensor.tolist()
    values = list(_flatten(shown))
    to_text = _float_format(values) if tensor.is_floating_point() else str
    if tensor.is_complex():
        to_text = _complex_format(values)
    width = max(len(to_text(value)) for value in values)
    return _nest(shown, lambda value: to_text(value).rjust(width), width, len(_PREFIX))


def _edges(tensor: _C.Tensor, budget: int) -> Any:
    """Nested lists of at most `budget` numbers, with `...` for the rest."""
    if tensor.ndim == 0:
        return tensor.item()
    size = len(tensor)
    positions: list[int | None]
    if min(size, 2 * _EDGE_ITEMS) > budget:
        positions = [0, None]
    elif size > 2 * _EDGE_ITEMS:
        positions = [*range(_EDGE_ITEMS), None, *range(size - _EDGE_ITEMS, size)]
    else:
        positions = [*range(size)]
    share = budget // sum(position is not None for position in positions)
    return [... if i is None else _edges(tensor[i], share) for i in positions]


def _flatten(item: Any) -> Iterator[Any]:
    if isinstance(item, list):
        for child in item:
            yield from _flatten(child)
    elif item is not ...:
        yield item


def _float_format(values: list[float]) -> Callable[[Any], str]:
    """One notation for all the values, so that they line up."""
    magnitudes = [abs(value) for value in values if value != 0 and math.isfinite(value)] or [1.0]
    low, high = min(magnitudes), max(magnitudes)
    if high > 1e8 or low < 1e-4 or high > 1000 * low:
        spec = f".{_PRECISION}e"
    elif all(value.is_integer() for value in magnitudes):
        spec = "#.0f"
    else:
        spec = f".{_PRECISION}f"
    return lambda value: format(value, spec)


def _complex_format(values: list[complex]) -> Callable[[Any], str]:
    real, imag = _float_format([z.real for z in values]), _float_format([z.imag for z in values])
    return lambda z: f"{real(z.real)}+{imag(z.imag)}j".replace("+-", "-")


def _nest(item: Any, to_text: Callable[[Any], str], width: int, indent: int) -> str:
    if not isinstance(item, list):
        return "..." if item is ... else to_text(item)
    parts = [_nest(child, to_text, width, indent + 1) for child in item]
    depth = 0
    while isinstance(item := item[0], list):
        depth += 1
    if depth == 0:
        per_line = max(1, (_LINE_WIDTH - indent) // (width + len(", ")))
        parts = [", ".join(parts[i : i + per_line]) for i in range(0, len(parts), per_line)]
    return "[" + ("," + "\n" * max(depth, 1) + " " * (indent + 1)).join(parts) + "]"
