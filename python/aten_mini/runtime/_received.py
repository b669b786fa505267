"""The models that this process has unpickled, so that one sent with each task is loaded once.

They never run. What a pickle opens as is a twin of one, with a state of its own.
"""

from __future__ import annotations

import hashlib
import os
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from ._source import Reference

_MOST_KEPT = 4
_MOST_BYTES = 1 << 30
"""Of their files. The latest model is kept whatever its size."""

_Loaded = TypeVar("_Loaded")
_kept: dict[Hashable, tuple[Any, int]] = {}
_lock = threading.Lock()


def _renew_lock() -> None:
    global _lock
    _lock = threading.Lock()


os.register_at_fork(after_in_child=_renew_lock)


def load_once(
    files: Sequence[Reference], setting: Hashable, load: Callable[[], _Loaded]
) -> _Loaded:
    """`setting` is all else that `load` depends on."""
    key = (setting, *(hashlib.sha256(f).digest() if isinstance(f, bytes) else f for f in files))
    nbytes = sum(len(file) if isinstance(file, bytes) else file[1] for file in files)
    with _lock:
        known = _kept.pop(key, None)
        while _kept and (
            len(_kept) >= _MOST_KEPT or nbytes + sum(n for _, n in _kept.values()) > _MOST_BYTES
        ):
            del _kept[next(iter(_kept))]
        loaded = known[0] if known else load()
        _kept[key] = loaded, nbytes
        return loaded
