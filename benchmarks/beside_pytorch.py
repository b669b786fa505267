"""One statement, timed in both libraries on one thread."""

from collections.abc import Mapping

import numpy as np
from harness import OURS, Row, Settings, Statement, Unavailable, WrongResult, time_in_turns

import aten_mini


def against_pytorch(
    name: str, text: str, arrays: Mapping[str, np.ndarray], limit: float | None, settings: Settings
) -> Row:
    """`text` calls the library `lib`. Its error is judged against the largest element."""
    try:
        import torch
    except ImportError as error:
        raise Unavailable("it needs PyTorch") from error

    statements = {
        label: Statement(text, {"lib": lib} | {key: lib.tensor(a) for key, a in arrays.items()})
        for label, lib in [(OURS, aten_mini), ("PyTorch", torch)]
    }
    threads_before = aten_mini.get_num_threads()
    aten_mini.set_num_threads(1)
    torch.set_num_threads(1)
    ours, theirs = (statement.evaluate().numpy() for statement in statements.values())
    if ours.shape != theirs.shape or not np.abs(ours - theirs).max() <= 1e-4 * np.abs(theirs).max():
        raise WrongResult(f"{name} has other values than expected")
    seconds = time_in_turns(statements, settings.turns)
    aten_mini.set_num_threads(threads_before)
    return Row(name, seconds, limit)
