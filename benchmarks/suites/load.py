"""One model that serves several request threads, beside ONNX Runtime. Each library has two threads.

Each request thread sends its next request when it has the answer to the last.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from exported import ONNX_RUNTIME, cached, call_statement, onnx_statement
from harness import OURS, Row, Settings, Statement, Table, Unavailable, settle

import aten_mini

MODELS = ("minilm", "mobilenet_v2")
SECONDS_A_TURN = 1.0


def _serve(statement: Statement, clients: int) -> tuple[float, list[float]]:
    """The seconds that the whole machine spends on a request, and the time that each one took."""

    def client(deadline: float) -> list[float]:
        times = []
        while (start := time.perf_counter()) < deadline:
            statement.evaluate()
            times.append(time.perf_counter() - start)
        return times

    settle()
    with ThreadPoolExecutor(clients) as pool:
        start = time.perf_counter()
        each = pool.map(client, [start + SECONDS_A_TURN] * clients)
        times = [seconds for own in each for seconds in own]
    return (time.perf_counter() - start) / len(times), times


def _time_model(name: str, settings: Settings) -> Iterator[tuple[Row, Row]]:
    import model_zoo
    import torch

    case = model_zoo.make(name)
    stem = settings.build_dir / "models" / name
    program = cached(stem.with_suffix(".pt2"), lambda path: torch.export.save(case.export(), path))
    arrays = [x.numpy() for x in case.inputs]
    model = aten_mini.runtime.load(program, threads=2)
    statements = {
        OURS: call_statement(model, map(aten_mini.tensor, arrays)),
        ONNX_RUNTIME: onnx_statement(cached(stem.with_suffix(".onnx"), case.save_onnx), arrays, 2),
    }
    for clients in (2, 8):
        turns = [
            {library: _serve(statement, clients) for library, statement in statements.items()}
            for _ in range(settings.turns + 1)
        ][1:]
        means = {key: float(np.mean([turn[key][0] for turn in turns])) for key in statements}
        tails = {
            key: float(np.percentile(np.concatenate([turn[key][1] for turn in turns]), 99))
            for key in statements
        }
        title = f"{name}, {clients} request threads"
        yield Row(title, means, 1.0), Row(title, tails, 1.0)


def run(settings: Settings) -> Iterator[Table]:
    try:
        import model_zoo  # noqa: F401
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch, transformers, onnxscript and ONNX Runtime") from error
    rows = [pair for name in MODELS for pair in _time_model(name, settings)]
    yield Table("Under load: the inverse of the throughput", [mean for mean, _ in rows])
    yield Table("Under load: the 99th percentile of a request's time", [tail for _, tail in rows])
