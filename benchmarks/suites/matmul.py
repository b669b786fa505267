"""Matrix products in float32, square and skinny, on one thread and on two."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import OURS, Row, Settings, Statement, Table, Unavailable, time_in_turns

import aten_mini

LIMIT = 1.05
SHAPES = (
    *((side, side, side) for side in (64, 128, 256, 512, 1024, 2048)),
    *((1, 1024, 1024), (1024, 1024, 1), (16, 1024, 1024), (1024, 1024, 16), (1024, 16, 1024)),
    (64, 4096, 64),
)
"""Rows, depth and columns."""

_PEAK_OPTIONS = {
    "avx512": ["-DVECTOR_BYTES=64", "-mavx512f"],
    "avx2": ["-DVECTOR_BYTES=32", "-mavx2", "-mfma"],
    "baseline": ["-DVECTOR_BYTES=16"],
}


def measure_peak(threads: int, build_dir: Path) -> float:
    """The GFLOP/s of nothing but multiply-adds, in the instruction set that our kernels use."""
    program = build_dir / "fma_peak"
    source = Path(__file__).parents[1] / "fma_peak.cpp"
    options = ["-std=c++17", "-O3", "-ffp-contract=fast", "-pthread"]
    options += _PEAK_OPTIONS[aten_mini.get_cpu_capability()]
    try:
        build_dir.mkdir(parents=True, exist_ok=True)
        subprocess.run([os.environ.get("CXX", "c++"), *options, source, "-o", program], check=True)
        return float(subprocess.check_output([program, str(threads)]))
    except (OSError, subprocess.CalledProcessError) as error:
        raise Unavailable(f"it needs a C++ compiler to measure the peak: {error}") from error


def run(settings: Settings) -> Iterator[Table]:
    try:
        import torch
        from threadpoolctl import threadpool_limits
    except ImportError as error:
        raise Unavailable("it needs PyTorch and threadpoolctl") from error

    threads_before = aten_mini.get_num_threads()
    copies = {OURS: aten_mini.tensor, "PyTorch": torch.tensor, "NumPy": np.array}
    generator = np.random.default_rng(0)
    for threads in (1, 2):
        peak = measure_peak(threads, settings.build_dir)
        aten_mini.set_num_threads(threads)
        torch.set_num_threads(threads)
        rows = []
        for m, k, n in SHAPES:
            a, b = generator.random((m, k), np.float32), generator.random((k, n), np.float32)
            statements = {
                name: Statement("a @ b", {"a": copy(a), "b": copy(b)})
                for name, copy in copies.items()
            }
            with threadpool_limits(threads, user_api="blas"):
                expected = a @ b
                for statement in statements.values():
                    statement.check(expected)
                seconds = time_in_turns(statements, settings.turns, threaded=threads > 1)
            rate = 2e-9 * m * k * n / seconds[OURS]
            note = f"{rate:.0f} GFLOP/s, {rate / peak:.0%}"
            rows.append(Row(f"{m}x{k} @ {k}x{n}", seconds, LIMIT, note))
        title = f"Matrix products in float32, threads: {threads} (FMA peak {peak:.0f} GFLOP/s)"
        yield Table(title, rows)
    aten_mini.set_num_threads(threads_before)
