"""Gives einsum damaged equations. What it accepts must have the same shape on Meta."""

import math
from functools import partial
from itertools import cycle

import aten_mini as am

from .mutation import splice
from .supervisor import Finding, attempt

SEEDS = ("ij,jk->ik", "...ij,...jk", "ii->i", "i,j,k->kji", "bIj, b... -> ...I", "->", "iij,ji->")
PIECES = (*"ijkzAZ,.-> \t\0é1", "...", "->", ",,")
MAX_BYTES = 200


def trial(equation, shapes):
    (result, error), (meta, meta_error) = (
        attempt(am.einsum, equation, [am.ones(shape, device=device) for shape in shapes])
        for device in ("cpu", "meta")
    )
    if bool(error) != bool(meta_error) or (not error and result.shape != meta.shape):
        raise Finding(f"the CPU and Meta differ: {error or meta_error}")
    return "refused" if error else "accepted"


def trials(random, episode):
    known = list(SEEDS)
    while True:
        equation = splice(random, random.choice(known), PIECES)[:150]
        shapes = []
        for term in equation.partition("->")[0].split(","):
            rank = sum(map(str.isalpha, term)) + (random.randrange(3) if "." in term else 0)
            sizes = (0, 1, *[2] * 12) if rank < 5 and len(equation) < 30 else (1,)
            shapes.append([random.choice(sizes) for _ in range(min(rank, 12))])
        if random.random() < 0.1:
            known.append(equation)
        yield f"einsum({equation!r}, {shapes})", partial(trial, equation, shapes)


def seeds(random):
    return (f"{equation}\n{digits}".encode() for equation in SEEDS for digits in ("2", "1232"))


def fuzz(data):
    """An equation, a newline, and digits for the rank of each ellipsis and for each size."""
    equation, _, digits = data.decode(errors="replace").partition("\n")
    numbers = cycle([ord(digit) % 4 for digit in digits or "2"])
    shapes, extents = [], {}
    for term in equation.partition("->")[0].split(","):
        before, dots, after = term.partition("...")
        labels = [*filter(str.isalpha, before), *range(-next(numbers) if dots else 0, 0)]
        labels += filter(str.isalpha, after)
        shapes.append([next(numbers) for _ in labels])
        for label, size in zip(labels, shapes[-1], strict=True):
            extents[label] = max(extents.get(label, 1), size)
    is_small = all(math.prod(sizes) <= 4096 for sizes in (extents.values(), *shapes))
    if is_small and max(map(len, shapes)) <= 64:
        trial(equation, shapes)
