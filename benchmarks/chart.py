"""Draws tables as one picture: a line for each, and on it a dot for each row's ratio."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from harness import Table

_TICKS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)
_LEFT, _RIGHT, _TOP, _LINE = 410, 880, 44, 30
_STYLE = (
    "text{font:13px sans-serif;fill:#222}line{stroke:#ddd}.even{stroke:#222}"
    ".met{fill:#1f6fb2}.missed{fill:#d1501d}.mean{stroke:#000;stroke-width:3}"
)


def _x(ratio: float) -> int:
    share = math.log(ratio / _TICKS[0]) / math.log(_TICKS[-1] / _TICKS[0])
    return round(_LEFT + (_RIGHT - _LEFT) * min(max(share, 0), 1))


def _line(table: Table, y: int) -> Iterator[str]:
    yield f'<text x="{_LEFT - 12}" y="{y + 4}" text-anchor="end">{escape(table.title)}</text>'
    radius = 2 if len(table.rows) > 100 else 4
    dots = {
        (_x(row.ratio), "met" if row.limit is None or row.ratio <= row.limit else "missed")
        for row in table.rows
    }
    for x, kind in sorted(dots):
        yield f'<circle class="{kind}" cx="{x}" cy="{y}" r="{radius}" opacity=".7"/>'
    x = _x(table.mean)
    yield f'<line class="mean" x1="{x}" x2="{x}" y1="{y - 10}" y2="{y + 10}"/>'


def as_svg(tables: Sequence[Table]) -> str:
    bottom = _TOP + _LINE * len(tables)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 {bottom + 28}" width="900">',
        f'<style>{_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_RIGHT}" y="22" text-anchor="end">Our time over the peer\'s; left is faster. '
        "A dot is a row, orange if it misses its target. A bar is the geometric mean.</text>",
    ]
    for tick in _TICKS:
        x, kind = _x(tick), ' class="even"' * (tick == 1)
        parts.append(f'<line{kind} x1="{x}" x2="{x}" y1="{_TOP - 6}" y2="{bottom}"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{tick}</text>')
    for index, table in enumerate(tables):
        parts.extend(_line(table, _TOP + _LINE * index + _LINE // 2))
    return "\n".join([*parts, "</svg>\n"])
