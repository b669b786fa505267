"""Times float32 hardswish in a build with XNNPACK beside one without, in turns.

python benchmarks/xnnpack.py build/plain/python build/with-xnnpack/python
"""

import argparse
import multiprocessing
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor

import numpy as np

SIDES_AND_THREADS = [(2, 1), (128, 1), (1024, 1), (4096, 2)]
TURNS = 9


def use_package(folder: str) -> None:
    sys.path.insert(0, folder)


def seconds_a_call(side: int, threads: int, expects_xnnpack: bool) -> float:
    import aten_mini

    if aten_mini.has_xnnpack() != expects_xnnpack:
        raise SystemExit("the second build, and only it, must have ATEN_MINI_XNNPACK=ON")
    aten_mini.set_num_threads(threads)
    values = np.random.default_rng(0).standard_normal((side, side), np.float32) * 3
    x, out = aten_mini.tensor(values), aten_mini.empty(side, side)
    hardswish = aten_mini.ops.aten.hardswish.out
    expected = values * np.clip(values + 3, 0, 6) / 6
    np.testing.assert_allclose(hardswish(x, out=out).numpy(), expected, atol=2e-6)
    time.sleep(0.02)  # until the other build's threads have stopped spinning
    calls = max(3, min(20_000, 20_000_000 // side**2))
    return timeit.timeit(lambda: hardswish(x, out=out), number=calls) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs=2, help="that hold the package: without, then with")
    spawn = multiprocessing.get_context("spawn")
    workers = [
        ProcessPoolExecutor(1, spawn, use_package, (folder,))
        for folder in parser.parse_args().folders
    ]
    for side, threads in SIDES_AND_THREADS:
        turns = [
            [
                w.submit(seconds_a_call, side, threads, i == 1).result()
                for i, w in enumerate(workers)
            ]
            for _ in range(TURNS)
        ]
        ours, theirs = np.min(turns, axis=0)
        print(f"{side}x{side}, threads: {threads}: XNNPACK takes {theirs / ours:.2f} of our time")


if __name__ == "__main__":
    main()
