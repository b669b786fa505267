"""Watching what the library does."""

from __future__ import annotations

from _thread import get_ident

from . import _C


class Activity:
    """Records what the library does for this thread inside a `with` block. Read it afterwards."""

    __module__ = "aten_mini"

    allocations: int
    """How many blocks of tensor data were allocated, whether or not a cache served them."""

    allocated_bytes: int

    peak_bytes: int
    """The most that the tensors made in the block held at once. Those on Meta count as if they had
    data."""

    kernels: list[str]
    """The structured kernels that ran, in order, and steps such as "xnnpack::hardswish"."""

    def __init__(self) -> None:
        self.allocations, self.allocated_bytes, self.peak_bytes, self.kernels = 0, 0, 0, []
        self._thread: int | None = None

    def __enter__(self) -> Activity:
        if self._thread is not None:
            raise RuntimeError("this Activity is recording already")
        self._thread = get_ident()
        self._number = _C._begin_activity()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._thread != get_ident():
            raise RuntimeError("an Activity must end on the thread on which it began")
        self._thread = None
        totals = _C._end_activity(self._number)
        self.allocations, self.allocated_bytes, self.peak_bytes, self.kernels = totals
