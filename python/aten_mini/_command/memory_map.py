"""The memory plan as an SVG: steps from left to right, and the arena from the bottom up."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from html import escape
from pathlib import Path

from .. import _destinations
from ..runtime import Report
from .text import bytes_text, printable, shapes_text

_WIDTH, _HEIGHT = 1000, 540
_LEFT, _RIGHT, _TOP, _BOTTOM = 90, 980, 70, 490
_TENSOR, _SCRATCH, _LIVE = "#6b9bd1", "#f0b35b", "#b2182b"
_TICKS = 4


def _text(x: float, y: float, text: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place}>{escape(printable(text))}</text>"


class _Chart:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._steps = max(len(report.steps), 1)

    def _x(self, step: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * min(step, self._steps) / self._steps

    def _y(self, offset: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * offset / max(self._report.arena_bytes, 1)

    def axes(self) -> Iterator[str]:
        for offset in {
            self._report.arena_bytes * tick // _TICKS: None for tick in range(_TICKS + 1)
        }:
            y = self._y(offset)
            yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="#ddd"/>'
            yield _text(_LEFT - 8, y + 4, bytes_text(offset), "end")
        for step in range(0, len(self._report.steps), -(-self._steps // 16)):
            yield _text(self._x(step + 0.5), _BOTTOM + 18, str(step), "middle")
        yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 38, "step", "middle")

    def blocks(self) -> Iterator[str]:
        for block in self._report.blocks:
            step = self._report.steps[block.first]
            kind = "working memory" if block.is_scratch else shapes_text(step.outputs)
            label = (
                f"{step.node} ({step.op}): {kind}, {bytes_text(block.nbytes)}, "
                f"steps {block.first} to {block.last}"
            )
            x, y = self._x(block.first), self._y(block.offset + block.nbytes)
            width, height = self._x(block.last + 1) - x, self._y(block.offset) - y
            yield (
                f'<rect x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}" '
                f'fill="{_SCRATCH if block.is_scratch else _TENSOR}" stroke="#234" '
                f'stroke-width="0.4"><title>{escape(printable(label))}</title></rect>'
            )

    def live_bytes(self) -> str:
        changes = [0] * (self._steps + 1)
        for block in self._report.blocks:
            changes[block.first] += block.nbytes
            changes[min(block.last + 1, self._steps)] -= block.nbytes
        live, path = 0, [f"M{_LEFT} {_BOTTOM}"]
        for step, change in enumerate(changes[:-1]):
            live += change
            path.append(f"V{self._y(live):.1f}H{self._x(step + 1):.2f}")
        return f'<path d="{"".join(path)}" fill="none" stroke="{_LIVE}" pointer-events="none"/>'


def _legend(report: Report) -> Iterator[str]:
    entries = [("tensor", _TENSOR, 10), ("live bytes", _LIVE, 2)]
    if any(block.is_scratch for block in report.blocks):
        entries.append(("working memory", _SCRATCH, 10))
    x = _LEFT
    for name, colour, height in entries:
        yield f'<path d="M{x} 48h14" stroke="{colour}" stroke-width="{height}"/>'
        yield _text(x + 20, 52, name)
        x += 50 + 7 * len(name)


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--svg", type=Path, metavar="FILE", help="draw the memory plan")


def write(path: Path, report: Report, name: str) -> None:
    """A block's tooltip names the step that first writes to it."""
    chart = _Chart(report)
    title = (
        f"{name}: an arena of {bytes_text(report.arena_bytes)} for a peak of "
        f"{bytes_text(report.peak_live_bytes)} live"
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        'font-family="sans-serif">',
        f'<path d="M0 0H{_WIDTH}V{_HEIGHT}H0z" fill="white"/>',
        _text(_LEFT, 26, title, size=16),
        *_legend(report),
        *chart.axes(),
        *chart.blocks(),
        chart.live_bytes(),
        "</svg>\n",
    ]
    _destinations.write_text(path, "\n".join(parts))
