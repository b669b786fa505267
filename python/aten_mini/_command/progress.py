"""Progress on standard error: one line on a terminal, and in a log a new line now and then."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from .. import _C

_PATIENCE_SECONDS = 1.0


class Line:
    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self.interval = 0.1 if self._is_terminal else 1.0
        self.due = time.perf_counter() + self.interval

    def show(self, text: str) -> None:
        sys.stderr.write(f"\r{text}\x1b[K" if self._is_terminal else f"{text}\n")
        sys.stderr.flush()
        self.due = time.perf_counter() + self.interval

    def clear(self) -> None:
        if self._is_terminal:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()


def bar(fraction: float) -> str:
    fraction = min(fraction, 1)
    return f"[{'#' * int(20 * fraction):<20}] {fraction:4.0%}"


@contextmanager
def _watching(describe: Callable[[], str]) -> Iterator[None]:
    """Shows nothing of what ends within a second."""
    has_ended, start = threading.Event(), time.perf_counter()

    def watch() -> None:
        if has_ended.wait(_PATIENCE_SECONDS):
            return
        line = Line()
        with suppress(OSError):
            while not has_ended.is_set():
                line.show(f"{describe()}, {time.perf_counter() - start:.0f} s")
                has_ended.wait(line.interval)
            line.clear()

    watcher = threading.Thread(target=watch, daemon=True)
    with suppress(RuntimeError):  # the work goes on without a thread to show it
        watcher.start()
    try:
        yield
    finally:
        has_ended.set()
        if watcher.is_alive():
            watcher.join()


def of_loading(path: Path) -> AbstractContextManager[None]:
    """Of a file, or of a package's folder."""
    files = path.glob("*.pt2") if path.is_dir() else [path]
    total, before = sum(file.stat().st_size for file in files if file.exists()), _C._bytes_checked()
    return _watching(lambda: f"loading {bar((_C._bytes_checked() - before) / max(total, 1))}")


def of_first_run() -> AbstractContextManager[None]:
    return _watching(lambda: "the first run, which also packs the weights")
