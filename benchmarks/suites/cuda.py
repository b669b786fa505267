"""CUDA: large kernels against a copy's bandwidth and against PyTorch, and tiny calls."""

import timeit
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, Unavailable, WrongResult

import aten_mini

BANDWIDTH_LIMIT = 1 / 0.9
LARGE_LIMIT = 1.15
LAYER_LIMIT = 1.1
TINY_LIMIT = 0.5
LARGE_SIDE = 8192
TINY_SIDE = 4

DENSE = {
    "lib.add(a, b, out=c)": 3,
    "lib.mul(a, 2.5, out=c)": 2,
    "lib.nn.functional.hardswish(a)": 2,
}
"""Each with the number of tensors that it reads or writes."""

LARGE = ["a + b", "a + row", "a + transposed", "a.sum()", "a.sum(0)", "a.sum(1)"]
LAYERS = [
    "F.softmax(a, -1)",
    "F.softmax(rows, -1)",
    "F.layer_norm(rows, weight.shape, weight, weight)",
    "F.scaled_dot_product_attention(q, k, v)",
    "F.scaled_dot_product_attention(q, k, v, is_causal=True)",
]
TINY = ["a + b", "lib.add(a, b, out=c)", "a * 2.5"]


def names_for(library: Any, side: int, dtype: str = "float32") -> dict[str, Any]:
    random = np.random.default_rng(0)
    a, b, c = (
        library.tensor(random.random((side, side), np.float32)).to("cuda", getattr(library, dtype))
        for _ in range(3)
    )
    return {"lib": library, "a": a, "b": b, "c": c, "row": b[0], "transposed": b.T}


def checked(
    text: str, names: Mapping[str, dict[str, Any]], tolerance: float, atol: float = 1e-6
) -> dict[str, Statement]:
    statements = {library: Statement(text, own) for library, own in names.items()}
    ours, theirs = (s.evaluate().float().cpu().numpy() for s in statements.values())
    if ours.shape != theirs.shape or not np.allclose(ours, theirs, rtol=tolerance, atol=atol):
        raise WrongResult(f"{text} differs from PyTorch's result")
    return statements


def time_on_device(statements: Mapping[str, Statement], calls: int, turns: int) -> dict[str, float]:
    """The best time of a call, from an idle device until it is idle again."""
    best = dict.fromkeys(statements, float("inf"))
    for _ in range(turns + 1):
        for name, statement in statements.items():
            text = f"{statement.text}\n" * calls + "lib.cuda.synchronize()"
            timer = timeit.Timer(text, "lib.cuda.synchronize()", globals=statement.names)
            best[name] = min(best[name], timer.timeit(1) / calls)
    return best


def find_torch() -> Any:
    if not aten_mini.cuda.is_available():
        raise Unavailable("it needs a CUDA build and a GPU")
    try:
        import torch
    except ImportError as error:
        raise Unavailable("it needs PyTorch") from error
    if not torch.cuda.is_available():
        raise Unavailable("it needs PyTorch with CUDA")
    return torch


def time_layers(torch: Any, settings: Settings) -> Iterator[Row]:
    for dtype, tolerance in [("float32", 1e-4), ("bfloat16", 2**-6)]:
        names = {
            OURS: names_for(aten_mini, LARGE_SIDE, dtype),
            "PyTorch": names_for(torch, LARGE_SIDE, dtype),
        }
        for own in names.values():
            own["F"] = own["lib"].nn.functional
            own["rows"] = own["a"].view(-1, LARGE_SIDE // 8)
            own["weight"] = own["b"][0, : LARGE_SIDE // 8]
            own["q"], own["k"], own["v"] = (
                own[x][: LARGE_SIDE // 8].view(-1, 16, LARGE_SIDE // 4, 64) for x in "abc"
            )
        for text in LAYERS:
            statements = checked(text, names, tolerance, tolerance)
            yield Row(
                f"{text}, {dtype}", time_on_device(statements, 10, settings.turns), LAYER_LIMIT
            )


def run(settings: Settings) -> Iterator[Table]:
    torch = find_torch()
    gpu = torch.cuda.get_device_name()

    def both(side: int, dtype: str = "float32") -> dict[str, dict[str, Any]]:
        return {OURS: names_for(aten_mini, side, dtype), "PyTorch": names_for(torch, side, dtype)}

    rows = []
    for dtype, tolerance in [("float32", 1e-5), ("bfloat16", 2**-7)]:
        names = both(LARGE_SIDE, dtype)
        copy = Statement("c.copy_(a)", names["PyTorch"])
        for text, tensors in DENSE.items():
            statements = {OURS: checked(text, names, tolerance)[OURS], "copy": copy}
            seconds = time_on_device(statements, 50, settings.turns)
            seconds["copy"] *= tensors / 2
            rows.append(Row(f"{text}, {dtype}", seconds, BANDWIDTH_LIMIT))
    yield Table(f"{gpu}: dense kernels, beside a copy that moves as many bytes", rows)
    yield Table(f"{gpu}: softmax, norms and attention", list(time_layers(torch, settings)))

    for side, texts, calls, limit in [
        (LARGE_SIDE, LARGE, 50, LARGE_LIMIT),
        (TINY_SIDE, TINY, 1000, TINY_LIMIT),
    ]:
        names = both(side)
        rows = [
            Row(text, time_on_device(checked(text, names, 1e-4), calls, settings.turns), limit)
            for text in texts
        ]
        yield Table(f"{gpu}: float32, {side}x{side}", rows)
