"""New processes with and without `cache_dir`, and the memory that `describe` foretells.

The files are in the page cache, as they are when workers start together.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from exported import cached
from harness import OURS, Row, Settings, Table, Unavailable

MODELS = ("minilm", "distilgpt2", "resnet50", "mobilenet_v2")

_WORKER = """
import json, sys, time
import aten_mini as am
from aten_mini.runtime import load

def resident(key):
    return int(open("/proc/self/status").read().split(key + ":")[1].split()[0]) / 1024

inputs = am.load(sys.argv[2])
before, start = (resident("VmRSS"), resident("RssAnon")), time.perf_counter()
model = load(sys.argv[1], precision=sys.argv[3] or None, cache_dir=sys.argv[4] or None)
model(*inputs)
seconds = time.perf_counter() - start
model(*inputs)
held, private = resident("VmRSS") - before[0], resident("RssAnon") - before[1]
report = model.describe(*inputs)
told, weights = report.total_bytes / 2**20, report.weight_bytes / 2**20
print(json.dumps(dict(seconds=seconds, held=held, private=private, told=told, weights=weights)))
"""


def _work(*words: str | Path) -> Any:
    return json.loads(subprocess.check_output([sys.executable, "-c", _WORKER, *words]))


def _measure(name: str, settings: Settings) -> Iterator[tuple[Row, Row, Row]]:
    import model_zoo
    import torch

    case, stem = model_zoo.make(name), settings.build_dir / "models" / name
    program = cached(stem.with_suffix(".pt2"), lambda path: torch.export.save(case.export(), path))
    inputs = cached(stem.with_suffix(".pt"), lambda path: torch.save(case.inputs, path))
    cache = stem.with_suffix(".cache")
    for precision in ("", "int8"):
        _work(program, inputs, precision, cache)
        turns = [
            [_work(program, inputs, precision, folder) for folder in ("", cache)]
            for _ in range(settings.turns)
        ]
        shutil.rmtree(cache)
        plain, mapped = (
            min(runs, key=lambda run: run["seconds"]) for runs in zip(*turns, strict=True)
        )
        title = f"{name}, {precision or 'float32'}"
        yield (
            Row(title, {OURS: mapped["seconds"], "no cache": plain["seconds"]}, 0.5),
            Row(title, {OURS: mapped["private"], "weights": mapped["weights"]}, 0.1),
            Row(title, {OURS: plain["told"], "measured": plain["held"]}, 1.1),
        )


def run(settings: Settings) -> Iterator[Table]:
    try:
        import model_zoo  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch and transformers") from error
    times, private, told = zip(
        *(rows for name in MODELS for rows in _measure(name, settings)), strict=True
    )
    yield Table("From load to the first result, with a filled cache", list(times))
    yield Table("Private memory, with a filled cache", list(private), unit="MiB")
    yield Table("The memory that describe foretells", list(told), unit="MiB")
