"""Fourier transforms in float32, on one thread."""

from collections.abc import Iterator

import numpy as np
from beside_pytorch import against_pytorch
from harness import Settings, Table

LIMIT = 1.2
SIZES = (400, 512, 1024)
STFT = "lib.stft(x, {0}, {0} // 4, window=w, return_complex=True)"


def run(settings: Settings) -> Iterator[Table]:
    generator = np.random.default_rng(0)

    def noise(*shape: int) -> np.ndarray:
        return generator.standard_normal(shape, np.float32)

    rows = [
        against_pytorch(
            f"rfft of {count} x {size}",
            "lib.fft.rfft(x)",
            {"x": noise(count, size)},
            LIMIT,
            settings,
        )
        for size in SIZES
        for count in (1, 100, 3000)
    ]
    rows += [
        against_pytorch(
            f"stft at {size} of {seconds} s at 16 kHz",
            STFT.format(size),
            {"x": noise(16000 * seconds), "w": np.hanning(size).astype(np.float32)},
            LIMIT,
            settings,
        )
        for size in SIZES
        for seconds in (1, 30)
    ]
    yield Table("Short transforms, on one thread", rows)
    others = [
        ("fft2", (512, 512)),
        ("fftn", (128, 768)),
        ("rfft", (100, 441)),
        ("rfft", (100, 1009)),
    ]
    others += [("rfft", (2**20,)), ("rfft", (100003,))]
    yield Table(
        "Other transforms, on one thread",
        [
            against_pytorch(
                f"{name} of {shape}", f"lib.fft.{name}(x)", {"x": noise(*shape)}, None, settings
            )
            for name, shape in others
        ],
    )
