"""Kernels in float32, in cache on one thread and beyond it on two."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, Unavailable, time_in_turns

import aten_mini

MEAN_LIMIT = 0.7
ROW_LIMIT = 1.15
SIDES_AND_THREADS = [(128, 1), (4096, 2)]


class Kernel(NamedTuple):
    name: str
    text: str
    """For aten_mini and PyTorch alike, with the library as `lib`."""

    numpy: str
    """Also gives the expected result."""


KERNELS = [
    Kernel("add", "a + b", "a + b"),
    Kernel("add(out=)", "lib.add(a, b, out=c)", "lib.add(a, b, out=c)"),
    Kernel("transposed add", "a + transposed", "a + transposed"),
    Kernel("broadcast add", "a + row", "a + row"),
    Kernel("transposed copy", "transposed.contiguous()", "lib.ascontiguousarray(transposed)"),
    Kernel("hardswish", "lib.nn.functional.hardswish(a)", "a * lib.clip(a + 3, 0, 6) / 6"),
    Kernel("sum", "a.sum()", "a.sum()"),
    Kernel("sum along axis 0", "a.sum(0)", "a.sum(0)"),
    Kernel("upsample", "upsample(signals, (width,))", "signals.repeat(2, axis=2)"),
]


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
        for kernel in KERNELS:
            statements = {
                OURS: Statement(kernel.text, ours),
                "PyTorch": Statement(kernel.text, theirs),
                "NumPy": Statement(kernel.numpy, arrays),
            }
            expected = statements["NumPy"].evaluate()
            statements[OURS].check(expected)
            statements["PyTorch"].check(expected)
            seconds = time_in_turns(statements, settings.turns, threaded=threads > 1)
            rows.append(Row(f"{kernel.name}, {side}x{side}", seconds, ROW_LIMIT))
    aten_mini.set_num_threads(threads_before)
    yield Table("Kernels in float32: 128x128 on one thread, 4096x4096 on two", rows, MEAN_LIMIT)
