"""A model's memory as an SVG: a bar of all that a process holds, and below it the arena's plan,
with the steps from left to right and the arena from the bottom up. Many steps fill several rows.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from html import escape
from itertools import accumulate
from pathlib import Path

from .. import _destinations
from ..runtime import Block, Report
from .text import bytes_text, printable, shapes_text

_WIDTH, _LEFT, _RIGHT = 1200, 90, 1180
_BAR_TOP, _BAR_HEIGHT, _FIRST_ROW = 44, 26, 160
_ROW_STEPS, _MOST_ROWS, _ROW_GAP = 100, 24, 40
_TENSOR, _SCRATCH, _LIVE = "#a9c8ea", "#f6c98a", "#b2182b"
_WEIGHTS, _STATE, _PROGRAM = "#9fd3a5", "#d3b0e0", "#d0d0d0"
_LABEL_SIZE, _CHARACTER_WIDTH = 9, 5.4


def _text(x: float, y: float, text: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place}>{escape(printable(text))}</text>"


def _box(x: float, y: float, width: float, height: float, colour: str, tooltip: str) -> str:
    return (
        f'<rect x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}" fill="{colour}" '
        f'stroke="#456" stroke-width="0.3"><title>{escape(printable(tooltip))}</title></rect>'
    )


def _label(x: float, y: float, width: float, height: float, name: str, size: str) -> Iterator[str]:
    """As much as fits into a box, along its longer side."""
    room = int((max(width, height) - 3) / _CHARACTER_WIDTH)
    if min(width, height) < _LABEL_SIZE or room < 4:
        return
    text = f"{name}, {size}"
    if len(text) > room:
        text = name if len(name) <= room else f"{name[: room - 1]}\u2026"
    turn = " rotate(-90)" if height > width else ""
    place = f"translate({x + width / 2:.1f} {y + height / 2:.1f}){turn}"
    label = _text(0, _LABEL_SIZE / 3, text, "middle", _LABEL_SIZE)
    yield f'<g transform="{place}" pointer-events="none">{label}</g>'


def _legend(y: int, entries: list[tuple[str, str, int]]) -> Iterator[str]:
    x = float(_LEFT)
    for name, colour, height in entries:
        yield f'<path d="M{x} {y - 4}h14" stroke="{colour}" stroke-width="{height}"/>'
        yield _text(x + 20, y, name)
        x += 40 + 6.6 * len(name)


def _whole(report: Report) -> Iterator[str]:
    parts = [
        ("weights", report.held_bytes, _WEIGHTS),
        ("state", report.state_bytes, _STATE),
        ("arena", report.arena_bytes, _TENSOR),
        ("working memory", report.scratch_bytes, _SCRATCH),
        ("graph and code", report.program_bytes, _PROGRAM),
    ]
    x, entries = float(_LEFT), []
    for name, nbytes, colour in (part for part in parts if part[1]):
        width, size = (_RIGHT - _LEFT) * nbytes / report.total_bytes, bytes_text(nbytes)
        yield _box(x, _BAR_TOP, width, _BAR_HEIGHT, colour, f"{name}, {size}")
        if width > _BAR_HEIGHT:
            yield from _label(x, _BAR_TOP, width, _BAR_HEIGHT, name, size)
        entries.append((f"{name} {size}", colour, 10))
        x += width
    yield from _legend(_BAR_TOP + _BAR_HEIGHT + 20, entries)


class _Arena:
    def __init__(self, report: Report) -> None:
        self._report = report
        steps = max(len(report.steps), 1)
        rows = min(-(-steps // _ROW_STEPS), _MOST_ROWS)
        self._row_steps = -(-steps // rows)
        self._row_height = 420 if rows == 1 else 200
        self._rows = [
            range(s, min(s + self._row_steps, steps)) for s in range(0, steps, self._row_steps)
        ]
        self.bottom = _FIRST_ROW + len(self._rows) * (self._row_height + _ROW_GAP)
        changes = [0] * (steps + 1)
        for block in report.blocks:
            changes[block.first] += block.nbytes
            changes[min(block.last + 1, steps)] -= block.nbytes
        self._live = list(accumulate(changes))

    def draw(self) -> Iterator[str]:
        for number, steps in enumerate(self._rows):
            top = _FIRST_ROW + number * (self._row_height + _ROW_GAP)
            yield from self._axes(top, steps)
            for block in self._report.blocks:
                if block.first < steps.stop and block.last >= steps.start:
                    yield from self._block(top, steps, block)
            line = "".join(
                f"V{self._y(top, self._live[s]):.1f}H{self._x(steps, s + 1):.2f}" for s in steps
            )
            start = f"M{_LEFT} {self._y(top, self._live[steps.start]):.1f}"
            yield f'<path d="{start}{line}" fill="none" stroke="{_LIVE}" pointer-events="none"/>'

    def _x(self, steps: range, step: float) -> float:
        within = min(max(step, steps.start), steps.stop) - steps.start
        return _LEFT + (_RIGHT - _LEFT) * within / self._row_steps

    def _y(self, top: int, offset: float) -> float:
        return top + self._row_height * (1 - offset / max(self._report.arena_bytes, 1))

    def _axes(self, top: int, steps: range) -> Iterator[str]:
        for offset in sorted({self._report.arena_bytes * tick // 4 for tick in range(5)}):
            y = self._y(top, offset)
            yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="#e4e4e4"/>'
            yield _text(_LEFT - 8, y + 4, bytes_text(offset), "end", 11)
        below = top + self._row_height + 16
        yield _text(_LEFT - 20, below + 2, "step", "end", 11)
        for step in steps[:: -(-self._row_steps // 10)]:
            yield _text(self._x(steps, step + 0.5), below + 2, str(step), "middle", 11)

    def _block(self, top: int, steps: range, block: Block) -> Iterator[str]:
        """It is named for the step that first writes to it."""
        step, size = self._report.steps[block.first], bytes_text(block.nbytes)
        name = "working memory" if block.is_scratch else step.node
        tooltip = name if block.is_scratch else f"{name} ({step.op}): {shapes_text(step.outputs)}"
        tooltip += f", {size}, steps {block.first} to {block.last}"
        x, y = self._x(steps, block.first), self._y(top, block.offset + block.nbytes)
        width, height = self._x(steps, block.last + 1) - x, self._y(top, block.offset) - y
        yield _box(x, y, width, height, _SCRATCH if block.is_scratch else _TENSOR, tooltip)
        yield from _label(x, y, width, height, name, size)


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--svg", type=Path, metavar="FILE", help="draw the memory plan")


def write(path: Path, report: Report, name: str) -> None:
    arena = _Arena(report)
    sizes = bytes_text(report.arena_bytes), bytes_text(report.peak_live_bytes)
    kinds = [("tensor", _TENSOR, 10), ("live bytes", _LIVE, 2)]
    if any(block.is_scratch for block in report.blocks):
        kinds.append(("working memory", _SCRATCH, 10))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {arena.bottom}" '
        'font-family="sans-serif">',
        f'<path d="M0 0H{_WIDTH}V{arena.bottom}H0z" fill="white"/>',
        _text(_LEFT, 28, f"{name}: a process holds {bytes_text(report.total_bytes)}", size=16),
        *_whole(report),
        _text(
            _LEFT, _FIRST_ROW - 34, "The arena: {} for a peak of {} live".format(*sizes), size=16
        ),
        *_legend(_FIRST_ROW - 14, kinds),
        *arena.draw(),
        "</svg>\n",
    ]
    _destinations.write_text(path, "\n".join(parts))
