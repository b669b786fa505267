"""Random numbers, on one thread."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

LIMIT = 0.5
SIDES = [128, 1024]


def statement_for(library: Any, side: int) -> Statement:
    """The streams differ, so the check is that the standardised samples have the right moments."""
    random = np.random.default_rng(0)
    mean, std = (random.random((side, side), np.float32) * 4 + 1 for _ in range(2))
    names = {"mean": library.tensor(mean), "std": library.tensor(std), "lib": library}
    statement = Statement(
        "lib.normal(mean, std, out=out)", names | {"out": library.empty(side, side)}
    )
    library.manual_seed(0)
    standard = (np.asarray(statement.evaluate()) - mean) / std
    if abs(standard.mean()) > 5 / side or abs(standard.std() - 1) > 5 / side:
        raise WrongResult(f"the samples of {library.__name__}.normal have other moments")
    return statement


def run(settings: Settings) -> Iterator[Table]:
    try:
        import torch
    except ImportError as error:
        raise Unavailable("it needs PyTorch") from error

    rows = []
    threads_before = aten_mini.get_num_threads()
    aten_mini.set_num_threads(1)
    torch.set_num_threads(1)
    for side in SIDES:
        pair = {OURS: statement_for(aten_mini, side), "PyTorch": statement_for(torch, side)}
        seconds = time_in_turns(pair, settings.turns)
        rows.append(Row(f"normal(mean, std, out=), {side}x{side}", seconds, LIMIT))
    aten_mini.set_num_threads(threads_before)
    yield Table("Random numbers in float32 on one thread", rows)
