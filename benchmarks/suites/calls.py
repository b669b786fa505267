"""The cost of a call from Python, on tiny tensors."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, time_in_turns

import aten_mini

MEAN_LIMIT = 0.35
ROW_LIMIT = 1.0


class Call(NamedTuple):
    name: str
    plain: str
    through_ops: str
    numpy: str = "a + b"
    """What a call that NumPy lacks is compared with."""

    expected: str | None = None
    """The result, if it is not that of `numpy`."""

    has_values: bool = True


CALLS = [
    Call("a + b", "a + b", "add(a, b)"),
    Call("add(out=)", "am.add(a, b, out=c)", "add(a, b, out=c)", "np.add(a, b, out=c)"),
    Call("a * 2.0", "a * 2.0", "mul(a, 2.0)", "a * 2.0"),
    Call("broadcast add", "m + a", "add(m, a)", "m + a"),
    Call("sum", "a.sum()", "sum(a)", "a.sum()"),
    Call("reshape", "a.reshape(2, 2)", "reshape(a, (2, 2))", "a.reshape(2, 2)"),
    Call("slice", "a[1:3]", "slice(a, 0, 1, 3)", "a[1:3]"),
    Call("empty", "am.empty(4)", "empty((4,))", "np.empty(4, float32)", has_values=False),
    Call("hardswish", "F.hardswish(a)", "hardswish(a)", expected="a * np.clip(a + 3, 0, 6) / 6"),
    Call("4x4 matmul", "m @ m", "matmul(m, m)", "m @ m"),
    Call("exp", "am.exp(a)", "exp(a)", "np.exp(a)"),
    Call("Meta add", "meta + meta", "add(meta, meta)", has_values=False),
]


def run(settings: Settings) -> Iterator[Table]:
    random = np.random.default_rng(0)
    shapes = {"a": (4,), "b": (4,), "c": (4,), "m": (4, 4)}
    arrays = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    theirs: dict[str, Any] = {**arrays, "np": np, "float32": np.dtype(np.float32)}
    ours: dict[str, Any] = {name: aten_mini.tensor(array) for name, array in arrays.items()}
    ours |= {"am": aten_mini, "F": aten_mini.nn.functional, "meta": ours["a"].to("meta")}

    for title, texts in [
        ("Calls on four floats", [call.plain for call in CALLS]),
        ("The same through aten_mini.ops.aten", [f"am.ops.aten.{c.through_ops}" for c in CALLS]),
    ]:
        statements = [Statement(text, ours) for text in texts]
        for call, statement in zip(CALLS, statements, strict=True):
            expected = Statement(call.expected or call.numpy, theirs).evaluate()
            statement.check(expected, call.has_values)
        rows = []
        for call, statement in zip(CALLS, statements, strict=True):
            pair = {OURS: statement, "NumPy": Statement(call.numpy, theirs)}
            rows.append(Row(call.name, time_in_turns(pair, settings.turns), ROW_LIMIT))
        yield Table(title, rows, MEAN_LIMIT)
