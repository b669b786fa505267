"""time a model: latency percentiles, and time by operator"""

from __future__ import annotations

import argparse
import json
import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import _C, _destinations
from ..runtime import Model, OperatorTime, Report, load
from ..runtime._profiling import MOST_RUNS as _MOST_PROFILED_RUNS
from ..runtime._profiling import Spans, Subject, by_operator
from ..runtime._records import read_report
from . import inputs, memory_map, progress
from .text import bytes_text, count_text, print_json, print_table, shapes_text, time_text

_WARM_UP_SECONDS = 0.2
_MOST_RUNS = 1_000_000
_PERCENTILES = {"min": 0, "p50": 50, "p90": 90, "p99": 99, "max": 100}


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


def _time_runs(subject: Subject, seconds: float, runs: int) -> list[float]:
    """Stops at whichever of `seconds` and `runs` comes first."""
    run, clock = subject.run, time.perf_counter
    line = progress.Line()
    latencies: list[float] = []
    begin = end = clock()
    while not latencies or (len(latencies) < runs and end - begin < seconds):
        subject.restore()
        start = clock()
        run()
        end = clock()
        latencies.append(end - start)
        if end > line.due:
            fraction = max(len(latencies) / runs, (end - begin) / seconds)
            line.show(f"timing {progress.bar(fraction)}, {len(latencies)} runs")
    line.clear()
    return latencies


def _summarize(latencies: list[float]) -> dict[str, float]:
    ordered = sorted(latencies)
    ranks = {name: math.ceil(len(ordered) * p / 100) for name, p in _PERCENTILES.items()}
    summary = {name: ordered[max(rank - 1, 0)] for name, rank in ranks.items()}
    return {**summary, "mean": sum(ordered) / len(ordered)}


def _trace_events(profiles: Sequence[Spans]) -> Iterator[dict[str, Any]]:
    def event(name: str, start: int, end: int, **details: Any) -> dict[str, Any]:
        times = {"ts": (start - profiles[0][0][1]) / 1e3, "dur": (end - start) / 1e3}
        return {"name": name, "ph": "X", "pid": 0, "tid": 0, **times, "args": details}

    for number, spans in enumerate(profiles):
        yield event("run", spans[0][1], spans[-1][2], number=number)
        for (node, op, outputs, flops, _), start, end in spans:
            yield event(op, start, end, node=node, result=shapes_text(outputs), flops=flops)


def _print_operators(operators: Sequence[OperatorTime]) -> None:
    total = sum(entry.seconds for entry in operators) or 1
    rows = [["operator", "steps", "time", "share", "FLOP/s"]]
    for op, steps, seconds, flops in operators:
        rate = count_text(flops / seconds) if flops and seconds else ""
        rows.append([op, str(steps), time_text(seconds), f"{seconds / total:.1%}", rate])
    print("\nTime by operator")
    print_table(rows, "<>>>>")


def _measure_errors(subject: Subject, path: Path) -> dict[str, float]:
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
    profiles: Sequence[Spans],
    errors: dict[str, float] | None,
    as_json: bool,
) -> None:
    summary, operators = _summarize(latencies), by_operator(profiles)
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
    given = inputs.prepare(model, arguments)
    subject = Subject(
        model, tuple(x.to(model.device) if isinstance(x, _C.Tensor) else x for x in given)
    )
    with progress.of_first_run():
        start = time.perf_counter()
        subject.run()
        first = time.perf_counter() - start
    report = read_report(*_C._report_last_run(subject.model))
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
