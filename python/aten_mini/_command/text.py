"""Numbers, shapes and tables for a terminal."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from .. import _C
from ..runtime import Shape


def dtype_name(dtype: _C.dtype) -> str:
    return str(dtype).rpartition(".")[2]


def shape_text(dtype: _C.dtype, sizes: Iterable[object]) -> str:
    return f"{dtype_name(dtype)}[{', '.join(map(str, sizes))}]"


def shapes_text(shapes: Iterable[Shape]) -> str:
    return ", ".join(shape_text(*shape) for shape in shapes)


def _scaled(value: float, base: int, units: Sequence[str]) -> str:
    power = 0
    while value >= 999.5 and power + 1 < len(units):
        value /= base
        power += 1
    return f"{value:.3g} {units[power]}".rstrip()


def bytes_text(count: int) -> str:
    return _scaled(count, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"])


def count_text(count: float) -> str:
    return _scaled(count, 1000, ["", "k", "M", "G", "T", "P", "E"])


def time_text(seconds: float) -> str:
    return _scaled(seconds * 1e9, 1000, ["ns", "us", "ms", "s"])


def printable(text: str) -> str:
    """`text` with the characters that would steer a terminal escaped."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def print_table(rows: Sequence[Sequence[str]], alignments: str) -> None:
    """`alignments` has a "<" or ">" for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, alignments, widths, strict=True)
        print("  " + "  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, float) and value - value != 0:
        return json.dumps(value)  # JSON has no number for an infinity or NaN
    return dtype_name(value) if isinstance(value, _C.dtype) else value


def print_json(value: Any) -> None:
    """Records become objects, and dtypes their names."""
    print(json.dumps(_plain(value)))
