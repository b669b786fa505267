"""What a model says of itself, as plain data."""

from __future__ import annotations

from typing import Any, NamedTuple

from .. import _C


class Size(NamedTuple):
    """One dimension of an input or output."""

    text: str
    """As the file gives it, such as "3", "s0" or "2*s0 + 1"."""

    min: int
    max: int | None
    """Both ends are included, and None is no bound."""


class Port(NamedTuple):
    """An input or output, after nested and keyword arguments are flattened."""

    name: str
    dtype: _C.dtype
    sizes: tuple[Size, ...]
    is_number: bool
    """Whether it is a Python number, and no tensor."""


class Shape(NamedTuple):
    """A tensor without its elements."""

    dtype: _C.dtype
    sizes: tuple[int, ...]


class Step(NamedTuple):
    """One kernel of a run."""

    node: str
    """The file's node that it came from; the first, if several were fused."""

    op: str
    outputs: tuple[Shape, ...]
    flops: int
    """A multiply-add counts as two."""


class Block(NamedTuple):
    """A piece of the arena, in use from step `first` to step `last`, both included."""

    offset: int
    nbytes: int
    first: int
    last: int
    is_scratch: bool
    """Whether it is a kernel's working memory, and no tensor."""


class Report(NamedTuple):
    """The plan for one set of input shapes."""

    outputs: tuple[Shape, ...]
    steps: tuple[Step, ...]
    blocks: tuple[Block, ...]
    weight_bytes: int
    arena_bytes: int
    peak_live_bytes: int
    cut_because: str
    """Empty, unless sizes or branches depend on values, so that the model runs as several regions.
    Then `outputs` is empty, and so are those of a step that runs outside a plan.
    """


_UNBOUNDED = 2**63 - 1


def read_port(name: str, dtype: _C.dtype, sizes: Any, is_number: bool) -> Port:
    """From the tuple that the extension module gives."""
    ranges = (Size(text, low, None if high == _UNBOUNDED else high) for text, low, high in sizes)
    return Port(name, dtype, tuple(ranges), is_number)


def read_report(outputs: Any, steps: Any, blocks: Any, *totals: Any) -> Report:
    """From the tuple that the extension module gives."""

    def shapes(items: Any) -> tuple[Shape, ...]:
        return tuple(map(Shape._make, items))

    kernels = tuple(Step(node, op, shapes(results), flops) for node, op, results, flops in steps)
    return Report(shapes(outputs), kernels, tuple(map(Block._make, blocks)), *totals)
