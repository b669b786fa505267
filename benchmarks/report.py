"""Prints tables, for a terminal and as Markdown."""

import os
import platform
from importlib import metadata
from pathlib import Path

from harness import Table

import aten_mini


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    versions = [f"aten_mini {aten_mini.__version__}", f"Python {platform.python_version()}"]
    for name in ("numpy", "torch", "onnxruntime", "openvino"):
        versions += [f"{name} {found.version}" for found in metadata.distributions(name=name)][:1]
    processor = models[0] if models else platform.machine()
    capability = aten_mini.get_cpu_capability()
    return f"{processor}, {os.cpu_count()} CPUs, {capability}; {', '.join(versions)}."


def _figure(seconds: float | None, unit: str | None) -> str:
    if seconds is None:
        return ""
    if unit is not None:
        return f"{seconds:.3g} {unit}".strip()
    if seconds < 1e-6:
        return f"{seconds * 1e9:.0f} ns"
    return f"{seconds * 1e6:.2f} us" if seconds < 1e-3 else f"{seconds * 1e3:.2f} ms"


def _verdict(ratio: float, limit: float | None) -> list[str]:
    if limit is None:
        return [f"{ratio:.2f}", "", ""]
    return [f"{ratio:.2f}", f"{limit:.2f}", "met" if ratio <= limit else "MISSED"]


def _cells(table: Table) -> list[list[str]]:
    libraries = list(dict.fromkeys(name for row in table.rows for name in row.seconds))
    lines = [["", *libraries, "ratio", "at most", "target"]]
    for row in table.rows:
        times = [_figure(row.seconds.get(name), table.unit) for name in libraries]
        lines.append([row.name, *times, *_verdict(row.ratio, row.limit)])
    blanks = [""] * len(libraries)
    lines.append(["geometric mean", *blanks, *_verdict(table.mean, table.mean_limit)])
    notes = ["", *(row.note for row in table.rows), ""]
    if any(notes):
        return [[*line, note] for line, note in zip(lines, notes, strict=True)]
    return lines


def as_text(table: Table) -> str:
    lines = _cells(table)
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    aligned = [
        "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in lines
    ]
    return "\n".join([table.title, *aligned])


def as_markdown(table: Table) -> str:
    head, *body = _cells(table)
    rule = ["---", *["---:"] * (len(head) - 1)]
    lines = [f"| {' | '.join(cells)} |" for cells in [head, rule, *body]]
    return "\n".join([f"### {table.title}", "", *lines])
