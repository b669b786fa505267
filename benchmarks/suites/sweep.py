"""Every operator of the tests' sample table at a middling size, on one thread, worst first."""

import functools
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from harness import OURS, Row, Settings, Table, Unavailable, WrongResult

import aten_mini

MEAN_LIMIT = 0.6
ROW_LIMIT = 1.15
MIXED = "float32 with float64"

VARIANTS = [
    ("float32", "contiguous"),
    ("float32", "transposed"),
    ("float32", "sliced"),
    (MIXED, "contiguous"),
    ("float64", "contiguous"),
    ("bfloat16", "contiguous"),
    ("float16", "contiguous"),
    ("int64", "contiguous"),
]
"""A dtype and a layout. `sliced` takes every other element along each dimension."""

TRANSCENDENTAL = re.compile(
    r"a?(sin|cos|tan)h?|atan2|exp|expm1|log(1p|2|10)?|erf|pow|sigmoid|silu|gelu|elu|glu|softplus"
    r"|mish|_?(log_)?softmax|logsumexp|normal_?|randn(_like)?"
    r"|exp2|erfc|erfinv|sinc|logit|(mv)?lgamma|digamma|i0|special_(?!round).*|logaddexp2?|xlogy"
    r"|[sc]elu|log_sigmoid|log_normal|polygamma|igammac?"
)
"""In float64 these have no target."""

NUMPY_NAMES = {
    "sub": "subtract",
    "mul": "multiply",
    "div": "divide",
    "neg": "negative",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "bitwise_not": "invert",
}
NUMPY_REDUCTIONS = ("sum", "mean", "prod", "amax", "amin", "argmax", "argmin", "any", "all")

_SECONDS_A_TURN = 0.001


def numpy_twin(name: str, arguments: dict[str, Any], expected: Any) -> Callable[[], Any] | None:
    """The same call in NumPy, where it has a ufunc or a reduction that gives the same result."""
    try:
        values = [v.numpy() if hasattr(v, "numpy") else v for v in arguments.values()]
        if name in NUMPY_REDUCTIONS:
            axis = [tuple(v) if isinstance(v, list) else v for v in values[1:]]
            call = functools.partial(getattr(values[0], name.replace("am", "m")), *axis)
        else:
            function = getattr(np, NUMPY_NAMES.get(name, name))
            if not isinstance(function, np.ufunc) or function.nin != len(values):
                return None
            call = functools.partial(function, *values)
        result, wanted = np.asarray(call()), expected.numpy()
    except (AttributeError, TypeError, ValueError):
        return None
    is_alike = (result.dtype, result.shape) == (wanted.dtype, wanted.shape)
    return call if is_alike and np.allclose(result, wanted, 1e-2, equal_nan=True) else None


def time_calls(calls: dict[str, Callable[[], Any]], turns: int) -> dict[str, float]:
    """The best time of each. There are too many rows for the harness's long timings."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(turns):
        for name, call in calls.items():
            # The first calls of a turn fetch their operands back into the cache.
            end = time.perf_counter() + _SECONDS_A_TURN
            calls_made = 0
            while (start := time.perf_counter()) < end or (calls_made < 3 and best[name] < 1e-3):
                call()
                best[name] = min(best[name], time.perf_counter() - start)
                calls_made += 1
    return best


def cases_of(overload: Any) -> Iterator[Any]:
    import torch
    from optable.samples import DTYPE, Call, T
    from optable.table import Case

    for call in overload.samples(large=True):
        values = [*call.args, *call.kwargs.values()]
        items = [i for v in values for i in (v if isinstance(v, list) else [v])]
        tensors = [item for item in items if isinstance(item, T)]
        has_dtype = any(v is DTYPE for v in values) or any(not t.dtype for t in tensors)
        for dtype, layout in VARIANTS:
            if layout != "contiguous" and all(tensor.layout for tensor in tensors):
                continue
            if dtype == MIXED and overload.op.pointwise and len(tensors) == len(values) == 2:
                first, second = tensors
                wide = T(*second.shape, dtype=torch.float64, values=second.values)
                yield Case(overload, Call(first, wide), torch.float32, layout)
            elif dtype == "float32" or (dtype != MIXED and has_dtype):
                yield Case(overload, call, getattr(torch, dtype), layout)


def time_case(case: Any, turns: int) -> Row | None:
    from optable.differences import expectation
    from optable.running import assert_results, run

    overload = case.overload
    ours, theirs = run(case, "cpu"), run(case, None)
    if ours.error or theirs.error:
        return None
    try:
        assert_results(overload, ours.results, expectation(case).results)
    except AssertionError as error:
        if not overload.op.rounds:
            raise WrongResult(f"{case}: {error}") from error
        check_roughly(case, ours.results, theirs.results)
    calls = {
        OURS: functools.partial(overload.ours, **ours.arguments),
        "PyTorch": functools.partial(overload.theirs, **theirs.arguments),
    }
    if twin := numpy_twin(overload.name, theirs.arguments, theirs.results[0]):
        calls["NumPy"] = twin
    name = re.sub(r", (\[[^][]*, \.\.\.\]|positive|nonzero)|torch\.|\.default", "", repr(case))
    return Row(name, time_calls(calls, turns), ROW_LIMIT)


def check_roughly(case: Any, ours: list[Any], theirs: list[Any]) -> None:
    """Long sums differ by their order, so the bound is relative to the largest element."""
    import torch

    for mine, wanted in zip(ours, theirs, strict=True):
        error = (torch.from_dlpack(mine).double() - wanted.double()).nan_to_num().abs().max()
        scale = wanted.double().nan_to_num(0, 0, 0).abs().max()
        if error > scale * max(1e-4, 4 * torch.finfo(wanted.dtype).eps):
            raise WrongResult(f"{case} has other values than expected")


def run(settings: Settings) -> Iterator[Table]:
    sys.path += [str(Path(__file__).parents[2] / folder) for folder in ("tools", "tests/python")]
    try:
        import torch
        from optable.table import OVERLOADS
        from threadpoolctl import threadpool_limits
    except ImportError as error:
        raise Unavailable("it needs PyTorch, pytest and threadpoolctl") from error

    names = {overload.name for overload in OVERLOADS}
    chosen = [
        overload
        for overload in OVERLOADS
        if overload.op and overload.theirs and not overload.outs
        if not overload.is_inplace
        or (overload.name[:-1] not in names and "__" not in overload.name)
    ]
    threads_before = aten_mini.get_num_threads()
    aten_mini.set_num_threads(1)
    torch.set_num_threads(1)
    rows: list[Row] = []
    unbounded: list[Row] = []
    with warnings.catch_warnings(), torch.inference_mode(), threadpool_limits(1, user_api="blas"):
        warnings.simplefilter("ignore")
        for case in (case for overload in chosen for case in cases_of(overload)):
            if not re.search(settings.only, repr(case)):
                continue
            if not (row := time_case(case, settings.turns)):
                continue
            if TRANSCENDENTAL.fullmatch(case.overload.name) and "float64" in row.name:
                unbounded.append(replace(row, limit=None))
            else:
                rows.append(row)
    aten_mini.set_num_threads(threads_before)
    for title, found, limit in [
        ("Every operator, on one thread", rows, MEAN_LIMIT),
        ("Transcendental functions in float64", unbounded, None),
    ]:
        if found:
            yield Table(title, sorted(found, key=lambda row: -row.ratio), limit)
