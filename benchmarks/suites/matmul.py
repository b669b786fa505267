"""Square matrix products in float32, on one thread and on two."""

from collections.abc import Iterator

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, Unavailable, time_in_turns

import aten_mini

LIMIT = 1.15
SIDES = (256, 1024)


def run(settings: Settings) -> Iterator[Table]:
    try:
        import torch
        from threadpoolctl import threadpool_limits
    except ImportError as error:
        raise Unavailable("it needs PyTorch and threadpoolctl") from error

    rows = []
    threads_before = aten_mini.get_num_threads()
    copies = {OURS: aten_mini.tensor, "PyTorch": torch.tensor, "NumPy": np.array}
    for threads in (1, 2):
        aten_mini.set_num_threads(threads)
        torch.set_num_threads(threads)
        for side in SIDES:
            a, b = np.random.default_rng(0).random((2, side, side), np.float32)
            statements = {
                name: Statement("a @ b", {"a": copy(a), "b": copy(b)})
                for name, copy in copies.items()
            }
            for statement in statements.values():
                statement.check(a @ b)
            with threadpool_limits(threads, user_api="blas"):
                seconds = time_in_turns(statements, settings.turns, threaded=threads > 1)
            rows.append(Row(f"{side}x{side}, threads: {threads}", seconds, LIMIT))
    aten_mini.set_num_threads(threads_before)
    yield Table("Matrix products in float32", rows)
