"""What a suite is made of: checked statements, timed in turns."""

import statistics
import time
import timeit
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

OURS = "aten_mini"

_SECONDS_A_TIMING = 0.02
_MOST_SECONDS_TO_SETTLE = 2.0


class WrongResult(Exception):
    """A library's result differs from the expected one."""


class Unavailable(Exception):
    """A suite cannot run on this machine."""


@dataclass(frozen=True)
class Settings:
    turns: int
    build_dir: Path
    only: str
    """A regular expression for the calls that the sweep is to time."""


@dataclass(frozen=True)
class Row:
    name: str
    seconds: Mapping[str, float]
    """By library: OURS and its peers."""

    limit: float | None
    """The highest ratio that meets the target, if there is one."""

    note: str = ""
    """More about our time, such as how near it is to what the hardware allows."""

    @property
    def ratio(self) -> float:
        """Our time over that of the fastest peer."""
        return self.seconds[OURS] / min(t for name, t in self.seconds.items() if name != OURS)


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[Row]
    mean_limit: float | None = None
    unit: str | None = None
    """Of the rows' figures, if they are not times."""

    @property
    def mean(self) -> float:
        return statistics.geometric_mean(row.ratio for row in self.rows)

    @property
    def meets_targets(self) -> bool:
        meets_mean = self.mean_limit is None or self.mean <= self.mean_limit
        return meets_mean and all(row.limit is None or row.ratio <= row.limit for row in self.rows)


@dataclass(frozen=True)
class Statement:
    """An expression, and the names that it uses. As text it is timed without a call around it."""

    text: str
    names: dict[str, Any]

    def evaluate(self) -> Any:
        return eval(self.text, self.names)

    def check(self, expected: Any, values: bool = True) -> None:
        """`expected` is NumPy's result. Without `values`, only its shape and dtype count."""
        result = self.evaluate()
        kind = (tuple(result.shape), str(result.dtype).rpartition(".")[2])
        if kind != (expected.shape, str(expected.dtype)):
            raise WrongResult(f"{self.text} has the shape and dtype {kind}")
        if values and not np.allclose(np.asarray(result), expected, rtol=1e-4, atol=1e-6):
            raise WrongResult(f"{self.text} has other values than expected")


class _Timer:
    def __init__(self, statement: Statement) -> None:
        once = min(timeit.repeat(statement.text, globals=statement.names, number=1, repeat=3))
        # Copies of a short statement make the loop's own cost negligible.
        self._copies = 20 if once < 1e-4 else 1
        self._timer = timeit.Timer(f"{statement.text}\n" * self._copies, globals=statement.names)
        self._loops = 1
        while self._timer.timeit(self._loops) < _SECONDS_A_TIMING / 2:
            self._loops *= 2

    def seconds(self) -> float:
        return self._timer.timeit(self._loops) / (self._loops * self._copies)


def settle() -> None:
    """Waits until no library's idle threads spin. Those of OpenBLAS do for a tenth of a second."""
    step = 0.01
    for _ in range(round(_MOST_SECONDS_TO_SETTLE / step)):
        before = time.process_time()
        time.sleep(step)
        if time.process_time() - before < step / 10:
            return


def time_in_turns(
    statements: Mapping[str, Statement], turns: int, threaded: bool = False
) -> dict[str, float]:
    """The best time of each statement. Taking turns lets the machine's moods hit all alike."""
    timers = {}
    for name, statement in statements.items():
        if threaded:
            settle()
        timers[name] = _Timer(statement)
    best = dict.fromkeys(timers, float("inf"))
    for _ in range(turns):
        for name, timer in timers.items():
            if threaded:
                settle()
            best[name] = min(best[name], timer.seconds())
    return best
