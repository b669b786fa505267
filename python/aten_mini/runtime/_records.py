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

    is_missing: bool
    """Whether the library lacks the operator. Only `aten-mini inspect` opens such a model."""


class OperatorTime(NamedTuple):
    """What all steps with one operator take in a run."""

    op: str
    steps: int
    seconds: float
    flops: int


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

    held_bytes: int
    """The weights as a process holds them: packed, and in the precision that was asked for."""

    state_bytes: int
    """The buffers that runs write to, for each copy of the model."""

    scratch_bytes: int
    """An estimate of the kernels' working memory, beside each arena."""

    program_bytes: int
    """An estimate of the graph, its plan and the library's code."""

    @property
    def total_bytes(self) -> int:
        """What a process holds with one state and one calling thread."""
        per_thread = self.arena_bytes + self.scratch_bytes
        return self.held_bytes + self.program_bytes + self.state_bytes + per_thread


_UNBOUNDED = 2**63 - 1


def read_port(name: str, dtype: _C.dtype, sizes: Any, is_number: bool) -> Port:
    """From the tuple that the extension module gives."""
    ranges = (Size(text, low, None if high == _UNBOUNDED else high) for text, low, high in sizes)
    return Port(name, dtype, tuple(ranges), is_number)


def read_report(outputs: Any, steps: Any, blocks: Any, *totals: Any) -> Report:
    """From the tuple that the extension module gives."""

    def shapes(items: Any) -> tuple[Shape, ...]:
        return tuple(map(Shape._make, items))

    kernels = tuple(Step(node, op, shapes(results), *rest) for node, op, results, *rest in steps)
    return Report(shapes(outputs), kernels, tuple(map(Block._make, blocks)), *totals)
