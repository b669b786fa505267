"""LSTM and GRU models beside ONNX Runtime's own recurrent operators."""

import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from exported import ONNX_RUNTIME, call_statement, onnx_statement
from harness import OURS, Row, Settings, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

LIMIT = 0.9

# Steps, batch, input features, hidden features, layers, directions.
SEQUENCES = [
    (100, 1, 64, 128, 1, 1),
    (200, 1, 80, 256, 2, 2),
    (50, 16, 128, 256, 2, 1),
    (35, 32, 300, 650, 2, 1),
]
STEPS = [(1, 1, 64, 128, 1, 1), (1, 1, 256, 512, 2, 1), (1, 8, 128, 256, 2, 1)]


def _make(kind: str, sizes: tuple[int, ...]) -> tuple[Any, tuple[Any, ...]]:
    """A model that takes its state and returns the next, as one that streams does."""
    import torch

    steps, batch, features, hidden, layers, directions = sizes

    class Model(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.rnn = getattr(torch.nn, kind)(
                features, hidden, layers, bidirectional=directions > 1
            )

        def forward(self, x: Any, *state: Any) -> Any:
            y, last = self.rnn(x, state if kind == "LSTM" else state[0])
            return (y, *last) if kind == "LSTM" else (y, last)

    torch.manual_seed(0)
    states = (torch.randn(layers * directions, batch, hidden) for _ in range(1 + (kind == "LSTM")))
    return Model().eval(), (torch.randn(steps, batch, features), *states)


def _rows(kind: str, sizes: tuple[int, ...], folder: Path, turns: int) -> Iterator[Row]:
    import model_zoo
    import torch

    module, inputs = _make(kind, sizes)
    program, twin = folder / "model.pt2", folder / "model.onnx"
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.export.save(torch.export.export(module, inputs), program)
        torch.onnx.export(module, inputs, twin, dynamo=False)  # which keeps each layer one node
        expected = module(*inputs)[0]
    arrays = [x.numpy() for x in inputs]
    for threads in (1, 2):
        ours = call_statement(
            aten_mini.runtime.load(program, threads=threads), map(aten_mini.tensor, arrays)
        )
        theirs = onnx_statement(twin, arrays, threads)
        if (
            max(
                model_zoo.relative_error(y, expected)
                for y in (ours.evaluate()[0], theirs.evaluate())
            )
            > 1e-4
        ):
            raise WrongResult(f"{kind} {sizes}")
        seconds = time_in_turns({OURS: ours, ONNX_RUNTIME: theirs}, turns, threaded=threads > 1)
        name = "{}×{}×{} to {}, {}×{} layers".format(*sizes)  # noqa: RUF001
        yield Row(f"{kind} {name}, threads: {threads}", seconds, LIMIT)


def run(settings: Settings) -> Iterator[Table]:
    try:
        import onnxruntime  # noqa: F401
        import torch  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch, onnx and ONNX Runtime") from error
    with tempfile.TemporaryDirectory() as folder:
        for title, all_sizes in [("whole sequences", SEQUENCES), ("one step at a time", STEPS)]:
            cases = [(kind, sizes) for kind in ("LSTM", "GRU") for sizes in all_sizes]
            rows = [row for case in cases for row in _rows(*case, Path(folder), settings.turns)]
            yield Table(f"Recurrent models, {title}", rows)
