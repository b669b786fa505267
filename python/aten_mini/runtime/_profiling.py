"""Where a run's time goes."""

from __future__ import annotations

import copy
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .. import _C
from ._records import OperatorTime, Step, read_report

if TYPE_CHECKING:
    from ._model import Model

MOST_RUNS = 20
_SECONDS = 0.5

Spans = Sequence[tuple[Step, int, int]]
"""Of one run: each step, with its start and end in nanoseconds. Runs may take other branches."""


class Subject:
    """A copy of a model with its inputs, which can make one run again and again."""

    def __init__(self, model: Model, values: tuple[Any, ...]) -> None:
        self._original, self.model = model, copy.copy(model)
        originals = {i: model._convert(i, values[i]) for i in _C._written_inputs(model)}
        self.values = tuple(
            originals[i].clone() if i in originals else value for i, value in enumerate(values)
        )
        self._originals = originals
        self._cuda_index = model.device.index if model.device.type == "cuda" else None

    def run(self) -> None:
        """To its end."""
        self.model._run_flat(self.values)
        self._wait()

    def _wait(self) -> None:
        if self._cuda_index is not None:
            _C._cuda_synchronize(self._cuda_index)

    def restore(self) -> None:
        """Undoes what a run has written to buffers and to inputs."""
        self._original._with_state_of_self(self.model)
        for index, original in self._originals.items():
            self.values[index].copy_(original)
        self._wait()

    def profile(self) -> Spans:
        self.restore()
        spans = _C._profile_model(self.model, self.values)
        steps = read_report(*_C._report_last_run(self.model)).steps
        return [(steps[index], start, end) for index, start, end in spans]


def by_operator(profiles: Sequence[Spans]) -> tuple[OperatorTime, ...]:
    """Each step counts with its median time, among the runs that took the steps of the first."""
    taken = [[step for step, _, _ in spans] for spans in profiles]
    alike = [spans for spans, steps in zip(profiles, taken, strict=True) if steps == taken[0]]
    totals: dict[str, OperatorTime] = {}
    for spans in zip(*alike, strict=True):
        step = spans[0][0]
        median = sorted(end - start for _, start, end in spans)[len(spans) // 2] / 1e9
        op, steps, seconds, flops = totals.get(step.op, (step.op, 0, 0.0, 0))
        totals[op] = OperatorTime(op, steps + 1, seconds + median, flops + step.flops)
    return tuple(sorted(totals.values(), key=lambda total: -total.seconds))


def profile(model: Model, values: tuple[Any, ...]) -> tuple[OperatorTime, ...]:
    subject = Subject(model, values)
    subject.profile()  # which packs weights, and learns how much working memory it needs
    end = time.perf_counter() + _SECONDS
    profiles = [subject.profile()]
    while len(profiles) < MOST_RUNS and time.perf_counter() < end:
        profiles.append(subject.profile())
    return by_operator(profiles)
