"""time a model: latency percentiles, and time by operator"""

from __future__ import annotations

import argparse
import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import _C, _destinations
from ..runtime import Model, Report, Step, load
from ..runtime._records import read_report
from . import inputs, memory_map
from .text import bytes_text, count_text, print_json, print_table, shapes_text, time_text

_WARM_UP_SECONDS = 0.2
_MOST_RUNS = 1_000_000
_MOST_PROFILED_RUNS = 20
_PERCENTILES = {"min": 0, "p50": 50, "p90": 90, "p99": 99, "max": 100}

_Spans = Sequence[tuple[Step, int, int]]
"""Of one run: each step, with its start and end in nanoseconds. Runs may take other branches."""


class OperatorTime(NamedTuple):
    """Of one run."""

    op: str
    steps: int
    seconds: float
    flops: int


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a positive number such as 0.5, got {text!r}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input_arguments(parser)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--seconds", type=_seconds, default=2.0, help="how long to time; 2")
    length.add_argument("--runs", type=inputs.positive_integer, help="or how many runs")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="write a Chrome trace")
    memory_map.add_argument(parser)


class _Progress:
    """One line on a terminal; in a log, a new line now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._interval = 0.1 if self._is_terminal else 1.0
        self.due = time.perf_counter() + self._interval

    def show(self, fraction: float, runs: int) -> None:
        done = int(20 * fraction)
        line = f"timing [{'#' * done:<20}] {fraction:4.0%}, {runs} runs"
        sys.stderr.write(f"\r{line}" if self._is_terminal else f"{line}\n")
        sys.stderr.flush()
        self.due = time.perf_counter() + self._interval

    def clear(self) -> None:
        if self._is_terminal:
            sys.stderr.write("\r\x1b[K")


class _Subject:
    """A model with its inputs."""

    def __init__(self, model: Model, values: tuple[Any, ...]) -> None:
        self.model, self.values = model, values
        self._written = [(values[i], values[i].clone()) for i in _C._written_inputs(model)]

    def restore(self) -> None:
        """Undoes what a run has written to buffers and to inputs."""
        self.model.reset()
        for tensor, original in self._written:
            tensor.copy_(original)

    def profile(self) -> _Spans:
        self.restore()
        spans = _C._profile_model(self.model, self.values)
        steps = read_report(*_C._report_last_run(self.model)).steps
        return [(steps[index], start, end) for index, start, end in spans]


def _time_runs(subject: _Subject, seconds: float, runs: int) -> list[float]:
    """Stops at whichever of `seconds` and `runs` comes first."""
    run, values, clock = subject.model._run_flat, subject.values, time.perf_counter
    progress = _Progress()
    latencies: list[float] = []
    begin = end = clock()
    while not latencies or (len(latencies) < runs and end - begin < seconds):
        subject.restore()
        start = clock()
        run(values)
        end = clock()
        latencies.append(end - start)
        if end > progress.due:
            fraction = max(len(latencies) / runs, (end - begin) / seconds)
            progress.show(min(fraction, 1), len(latencies))
    progress.clear()
    return latencies


def _summarize(latencies: list[float]) -> dict[str, float]:
    ordered = sorted(latencies)
    ranks = {name: math.ceil(len(ordered) * p / 100) for name, p in _PERCENTILES.items()}
    summary = {name: ordered[max(rank - 1, 0)] for name, rank in ranks.items()}
    return {**summary, "mean": sum(ordered) / len(ordered)}


def _by_operator(profiles: Sequence[_Spans]) -> list[OperatorTime]:
    """Each step counts with its median time, among the runs that took the steps of the first."""
    taken = [[step for step, _, _ in spans] for spans in profiles]
    alike = [spans for spans, steps in zip(profiles, taken, strict=True) if steps == taken[0]]
    totals: dict[str, OperatorTime] = {}
    for spans in zip(*alike, strict=True):
        step = spans[0][0]
        median = sorted(end - start for _, start, end in spans)[len(spans) // 2] / 1e9
        op, steps, seconds, flops = totals.get(step.op, (step.op, 0, 0.0, 0))
        totals[op] = OperatorTime(op, steps + 1, seconds + median, flops + step.flops)
    return sorted(totals.values(), key=lambda total: -total.seconds)


def _trace_events(profiles: Sequence[_Spans]) -> Iterator[dict[str, Any]]:
    def event(name: str, start: int, end: int, **details: Any) -> dict[str, Any]:
        times = {"ts": (start - profiles[0][0][1]) / 1e3, "dur": (end - start) / 1e3}
        return {"name": name, "ph": "X", "pid": 0, "tid": 0, **times, "args": details}

    for number, spans in enumerate(profiles):
        yield event("run", spans[0][1], spans[-1][2], number=number)
        for (node, op, outputs, flops), start, end in spans:
            yield event(op, start, end, node=node, result=shapes_text(outputs), flops=flops)


def _print_operators(operators: list[OperatorTime]) -> None:
    total = sum(entry.seconds for entry in operators) or 1
    rows = [["operator", "steps", "time", "share", "FLOP/s"]]
    for op, steps, seconds, flops in operators:
        rate = count_text(flops / seconds) if flops and seconds else ""
        rows.append([op, str(steps), time_text(seconds), f"{seconds / total:.1%}", rate])
    print("\nTime by operator")
    print_table(rows, "<>>>>")


def _measure_errors(subject: _Subject, path: Path) -> dict[str, float]:
    """For each output of floats, the norm of its difference from that at the file's own precision,
    relative to the norm of the latter. Equal elements count as right, infinite ones too.
    """
    results = []
    for model in (subject.model, load(path)):
        subject.restore()
        results.append(model._run_flat(subject.values))
    errors = {}
    for port, ours, wanted in zip(subject.model.outputs, *results, strict=True):
        if not isinstance(ours, _C.Tensor) or not ours.is_floating_point():
            continue
        if ours.shape != wanted.shape:
            errors[port.name] = math.inf
            continue
        is_same = (ours == wanted) | (ours.isnan() & wanted.isnan())
        error = float((ours.double() - wanted).masked_fill(is_same, 0).norm())
        size = float(wanted.double().nan_to_num(0, 0, 0).norm())
        errors[port.name] = error / size if size else math.inf if error else 0.0
    return errors


def _print_results(
    first: float,
    latencies: list[float],
    report: Report,
    profiles: Sequence[_Spans],
    errors: dict[str, float] | None,
    as_json: bool,
) -> None:
    summary, operators = _summarize(latencies), _by_operator(profiles)
    threads = _C.get_num_threads()
    if as_json:
        setting = {"runs": len(latencies), "threads": threads, "first_run_seconds": first}
        memory = {"arena_bytes": report.arena_bytes, "peak_live_bytes": report.peak_live_bytes}
        times = {"latency_seconds": summary, "operators": operators}
        accuracy = {} if errors is None else {"relative_errors": errors}
        print_json({**setting, **memory, **times, **accuracy})
        return
    print(f"Runs: {len(latencies)}. Threads: {threads}. The first run took {time_text(first)}.")
    print_table([list(summary), [time_text(value) for value in summary.values()]], ">" * 6)
    if operators:
        _print_operators(operators)
    if report.cut_because:
        print(f"\nThe model runs in regions: {report.cut_because}")
    print(f"\nArena: {bytes_text(report.arena_bytes)}, with the kernels' working memory.")
    if errors:
        print("\nDistance from the file's own precision, relative to each output's norm")
        print_table([[name, f"{error:.3%}"] for name, error in errors.items()], "<>")


def main(model: Model, arguments: argparse.Namespace) -> None:
    subject = _Subject(model, inputs.prepare(model, arguments))
    (first,) = _time_runs(subject, math.inf, 1)
    report = read_report(*_C._report_last_run(model))
    if arguments.svg:
        memory_map.write(arguments.svg, report, arguments.model.name)
    seconds = math.inf if arguments.runs else arguments.seconds
    runs = arguments.runs or _MOST_RUNS
    _time_runs(subject, min(_WARM_UP_SECONDS, seconds), runs)
    latencies = _time_runs(subject, seconds, runs)
    # Timing each step costs time, so these runs are apart from the ones above.
    profiled_runs = min(len(latencies) // 4 + 1, _MOST_PROFILED_RUNS)
    profiles = list(filter(None, (subject.profile() for _ in range(profiled_runs))))

    errors = _measure_errors(subject, arguments.model) if arguments.precision else None
    _print_results(first, latencies, report, profiles, errors, arguments.json)
    if arguments.trace:
        trace = {"traceEvents": list(_trace_events(profiles)), "displayTimeUnit": "ns"}
        _destinations.write_text(arguments.trace, json.dumps(trace))
