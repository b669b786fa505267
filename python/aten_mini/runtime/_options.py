"""How a model is loaded."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from .. import _C
from ._source import Path


class Options(NamedTuple):
    """As the extension module takes them. A pickle has them as a tuple, and an older one lacks the
    last fields.
    """

    max_plans: int = 16
    disabled_passes: tuple[str, ...] = ()
    mmap: bool = False
    threads: int = 0
    precision: str = ""
    cache_dir: bytes = b""
    device: str = "cpu"
    only_describes: bool = False


def pack_options(
    max_plans: int,
    disabled_passes: Iterable[str],
    mmap: bool,
    threads: int | None,
    precision: str | None,
    cache_dir: Path | None,
    device: _C.device | str | int | None,
) -> Options:
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, got {threads}")
    if precision is not None and not (precision and isinstance(precision, str)):
        raise ValueError(f'precision must be "bfloat16", "int8" or "int4", got {precision!r}')
    names = (disabled_passes,) if isinstance(disabled_passes, str) else tuple(disabled_passes)
    folder = os.path.abspath(os.path.expanduser(os.fsencode(cache_dir))) if cache_dir else b""
    return Options(
        max_plans,
        names,
        mmap,
        threads or 0,
        precision or "",
        folder,
        str(_C.device("cpu" if device is None else device)),
    )
