"""Factorisations, on one thread."""

from collections.abc import Iterator

import numpy as np
from beside_pytorch import against_pytorch
from harness import Settings, Table

LIMIT = 2
LARGEST_WITH_LIMIT = 256
SHAPES = ((1000, 4, 4), (16, 16), (64, 64), (128, 128), (256, 256), (1024, 1024))

# Each gives a result that no choice of signs changes. `s` is symmetric and positive definite.
STATEMENTS = {
    "inv": "lib.linalg.inv(a)",
    "solve": "lib.linalg.solve(a, a[..., :1])",
    "slogdet": "lib.linalg.slogdet(a)[1]",
    "cholesky": "lib.linalg.cholesky(s)",
    "solve_triangular": "lib.linalg.solve_triangular(s, a, upper=False)",
    "qr": "lib.linalg.qr(a)[0]",
    "eigvalsh": "lib.linalg.eigvalsh(s)",
    "eigh": "lib.linalg.eigh(s)[0]",
    "svdvals": "lib.linalg.svdvals(a)",
    "svd": "lib.linalg.svd(a)[1]",
}


def run(settings: Settings) -> Iterator[Table]:
    generator = np.random.default_rng(0)
    for dtype in ("float32", "float64"):
        rows = []
        for shape in SHAPES:
            side = shape[-1]
            noise = generator.standard_normal(shape) / side**0.5
            arrays = {
                "a": np.roll(noise + 4 * np.eye(side), 1, -2).astype(dtype),
                "s": (noise @ noise.swapaxes(-1, -2) + np.eye(side)).astype(dtype),
            }
            limit = LIMIT if side <= LARGEST_WITH_LIMIT else None
            rows += [
                against_pytorch(
                    f"{name} of {'x'.join(map(str, shape))}", text, arrays, limit, settings
                )
                for name, text in STATEMENTS.items()
            ]
        yield Table(f"Factorisations in {dtype}, on one thread", rows)
