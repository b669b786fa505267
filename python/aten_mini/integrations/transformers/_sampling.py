"""Chooses the next token from its logits."""

from __future__ import annotations

import math
import secrets

from ... import _C
from ..._functions import multinomial


class Sampler:
    """Greedy, unless there is a temperature above 0, or else a `top_k` or a `top_p`."""

    def __init__(
        self, temperature: float | None, top_k: int | None, top_p: float | None, seed: int | None
    ) -> None:
        if temperature is None:
            temperature = 0 if top_k is None and top_p is None else 1
        if not 0 <= temperature < math.inf:
            raise ValueError(f"temperature must be a finite number from 0, got {temperature}")
        if top_k is not None and top_k < 1:
            raise ValueError(f"top_k must be at least 1, got {top_k}")
        if top_p is not None and not 0 < top_p <= 1:
            raise ValueError(f"top_p must be above 0 and at most 1, got {top_p}")
        self._temperature = temperature
        self._top_k = top_k
        self._top_p = None if top_p == 1 else top_p
        self._generator = _C.Generator().manual_seed(secrets.randbits(63) if seed is None else seed)

    def __call__(self, logits: _C.Tensor) -> int:
        if self._temperature == 0:
            return int(logits.argmax())
        tokens = None
        if self._top_k is not None or self._top_p is not None:
            logits, tokens = logits.topk(min(self._top_k or len(logits), len(logits)))
        # In float64 and from the largest down, so that no temperature overflows.
        chances = ((logits.double() - logits.max()) / self._temperature).softmax(0)
        if self._top_p is not None:
            chances = chances[: int((chances.cumsum(0) < self._top_p).sum()) + 1]
        choice = int(multinomial(chances, 1, generator=self._generator))
        return choice if tokens is None else int(tokens[choice])
