"""Kernels in float32, in cache on one thread and beyond it on two."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

MEAN_LIMIT = 0.45
ROW_LIMIT = 1.1
SIDES_AND_THREADS = [(128, 1), (4096, 2)]


class Kernel(NamedTuple):
    name: str
    text: str
    """For aten_mini and PyTorch alike, with the library as `lib`."""

    numpy: str
    """Empty if NumPy has no such function, nor a short expression for it."""

    arrays: float
    """How many square arrays' worth of bytes it must read and write."""


KERNELS = [
    Kernel("add", "a + b", "a + b", 3),
    Kernel("add(out=)", "lib.add(a, b, out=c)", "lib.add(a, b, out=c)", 3),
    Kernel("transposed add", "a + transposed", "a + transposed", 3),
    Kernel("broadcast add", "a + row", "a + row", 2),
    Kernel("transposed copy", "transposed.contiguous()", "lib.ascontiguousarray(transposed)", 2),
    Kernel("hardswish", "lib.nn.functional.hardswish(a)", "a * lib.clip(a + 3, 0, 6) / 6", 2),
    Kernel("sum", "a.sum()", "a.sum()", 1),
    Kernel("sum along axis 0", "a.sum(0)", "a.sum(0)", 1),
    Kernel("upsample", "upsample(signals, (width,))", "signals.repeat(2, axis=2)", 3),
    Kernel("normal", "c.normal_()", "random.standard_normal(dtype=c.dtype, out=c)", 1),
    Kernel("exp", "lib.exp(a)", "lib.exp(a)", 2),
    Kernel("tanh", "lib.tanh(a)", "lib.tanh(a)", 2),
    Kernel("gelu", "lib.nn.functional.gelu(a)", "", 2),
    Kernel("argmax", "a.argmax()", "a.argmax()", 1),
    Kernel("argmax along axis 1", "a.argmax(1)", "a.argmax(1)", 1),
    Kernel("softmax", "lib.softmax(a, 1)", "", 2),
    Kernel("layer_norm", "lib.layer_norm(a, (width // 2,), row, row)", "", 2),
]


def check(kernel: Kernel, statements: dict[str, Statement]) -> None:
    if not kernel.numpy:
        names = statements["PyTorch"].names
        wide = names | {name: names[name].double() for name in ("a", "row")}
        exact = Statement(kernel.text, wide).evaluate().numpy()
        if not abs(statements[OURS].evaluate().numpy() - exact).max() <= 1e-6 * abs(exact).max():
            raise WrongResult(f"{kernel.text} is not PyTorch's result in float64")
        return
    if kernel.name != "normal":
        expected = statements["NumPy"].evaluate()
        statements[OURS].check(expected)
        statements["PyTorch"].check(expected)
        return
    for name, statement in statements.items():  # the streams differ
        draws = np.asarray(statement.evaluate())
        if max(abs(draws.mean()), abs(draws.std() - 1)) > 5 / len(draws):
            raise WrongResult(f"the normal samples of {name} have other moments")


def names_for(library: Any, copy: Any, side: int) -> dict[str, Any]:
    """Equal inputs for each library, in memory that it allocated itself."""
    random = np.random.default_rng(0)
    a, b, c = (copy(random.random((side, side), np.float32) * 9 - 3.5) for _ in range(3))
    views = {"transposed": b.T, "row": b[0], "signals": a[None]}
    return {"lib": library, "a": a, "b": b, "c": c, "width": 2 * side, **views}


def run(settings: Settings) -> Iterator[Table]:
    try:
        import torch
    except ImportError as error:
        raise Unavailable("it needs PyTorch") from error

    rows = []
    threads_before = aten_mini.get_num_threads()
    for side, threads in SIDES_AND_THREADS:
        aten_mini.set_num_threads(threads)
        torch.set_num_threads(threads)
        ours = names_for(aten_mini, aten_mini.tensor, side)
        ours["upsample"] = aten_mini.ops.aten.upsample_nearest1d
        theirs = names_for(torch, torch.tensor, side)
        theirs["upsample"] = torch._C._nn.upsample_nearest1d  # without `interpolate` around it
        arrays = names_for(np, np.array, side)
        arrays["random"] = np.random.default_rng(0)
        aten_mini.manual_seed(0)
        torch.manual_seed(0)
        copies = {OURS: Statement("c.copy_(a)", ours), "PyTorch": Statement("c.copy_(a)", theirs)}
        copy = min(time_in_turns(copies, settings.turns, threaded=threads > 1).values())
        for kernel in KERNELS:
            statements = {
                OURS: Statement(kernel.text, ours),
                "PyTorch": Statement(kernel.text, theirs),
            }
            if kernel.numpy:
                statements["NumPy"] = Statement(kernel.numpy, arrays)
            check(kernel, statements)
            seconds = time_in_turns(statements, settings.turns, threaded=threads > 1)
            share = copy * kernel.arrays / 2 / seconds[OURS]
            note = f"{share:.0%} of a copy's {8e-9 * side * side / copy:.0f} GB/s"
            rows.append(Row(f"{kernel.name}, {side}x{side}", seconds, ROW_LIMIT, note))
    aten_mini.set_num_threads(threads_before)
    yield Table("Kernels in float32: 128x128 on one thread, 4096x4096 on two", rows, MEAN_LIMIT)
