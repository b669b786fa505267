"""Rebuilds tensors from damaged fields of a pickle, and reads all that comes out."""

from functools import partial

import aten_mini as am

from .arguments import DTYPES, EXTREMES, MAX_ELEMENTS, Builder, Chooser, Spec
from .supervisor import attempt

STRANGERS = (None, -1, 2, 1.5, "cpu", "meta", "x", b"", (), ((),), am.bool, am.float64)


def damaged(random, field):
    if isinstance(field, tuple) and random.random() < 0.9:
        items, at = list(field), random.randrange(len(field) + 1)
        new = [random.choice((0, 0, 1, 2, 3, -1, random.choice(EXTREMES)))]
        items[at : at + 1] = new * random.choice((0, 1, 1, 1, 1, 2, 70))
        return tuple(items)
    if isinstance(field, bytes) and random.random() < 0.9:
        noise = random.randbytes(len(field))
        unaligned = memoryview(bytearray(b"." + noise))[1:]
        return random.choice((noise, field[1:], field * 2, unaligned, memoryview(field * 2)[::2]))
    return random.choice(STRANGERS)


def trial(rebuild, fields):
    tensor, error = attempt(rebuild, *fields)
    if error:
        return "refused"
    if not tensor.is_meta and fields[-1] is not None and tensor.numel() <= MAX_ELEMENTS:
        attempt(lambda: (tensor.clone(), tensor.double().sum(), tensor.nonzero(), tensor.max()))
    return "accepted"


def trials(random, episode):
    while True:
        chooser = Chooser(random, 0)
        spec = Spec(chooser.shape, random.choice(DTYPES), random.choice(("dense", "reversed")))
        rebuild, fields = Builder("cpu").build(spec).__reduce_ex__(4)
        fields = list(fields)
        for at in random.choices((0, 1, 2, 2, 3, 3, 3, 4, 5, 5), k=random.choice((1, 1, 2))):
            fields[at] = damaged(random, fields[at])
        yield f"rebuild{fields}"[:2000], partial(trial, rebuild, fields)
