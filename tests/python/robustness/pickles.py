"""Rebuilds tensors from damaged fields of a pickle, and reads all that comes out."""

import io
import pickle
from functools import partial

import aten_mini as am
from aten_mini._pickling import rebuild

from .arguments import DTYPES, EXTREMES, MAX_ELEMENTS, Builder, Chooser, Spec
from .supervisor import attempt

STRANGERS = (None, -1, 2, 1.5, "cpu", "meta", "x", b"", (), ((),), am.bool, am.float64)
MAX_BYTES = 2000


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


def trial(fields):
    tensor, error = attempt(rebuild, *fields)
    if error:
        return "refused"
    if not tensor.is_meta and tensor.numel() <= MAX_ELEMENTS:
        attempt(lambda: (tensor.clone(), tensor.double().sum(), tensor.nonzero(), tensor.max()))
    return "accepted"


def intact_fields(random):
    spec = Spec(
        Chooser(random, 0).shape, random.choice(DTYPES), random.choice(("dense", "reversed"))
    )
    return Builder("cpu").build(spec).__reduce_ex__(4)[1]


def damage(random, fields):
    fields = list(fields)
    for at in random.choices((0, 1, 2, 2, 3, 3, 3, 4, 5, 5), k=random.choice((1, 1, 2))):
        fields[at] = damaged(random, fields[at])
    return fields


def trials(random, episode):
    while True:
        fields = damage(random, intact_fields(random))
        yield f"rebuild{fields}"[:2000], partial(trial, fields)


class FieldReader(pickle.Unpickler):
    """A pickle may call any function that it names, so this knows only dtypes and devices."""

    def find_class(self, module, name):
        found = getattr(am, name)
        if not isinstance(found, am.dtype) and found is not am.device:
            raise pickle.UnpicklingError(name)
        return found


def read_fields(data):
    try:
        return list(FieldReader(io.BytesIO(data)).load())
    except Exception:  # Python raises errors of many kinds on a damaged pickle
        return []


def seeds(random):
    pickles = (pickle.dumps(intact_fields(random), random.choice((3, 4, 5))) for _ in range(50))
    return (data for data in pickles if len(data) <= MAX_BYTES)


def mutate(random, data):
    fields = read_fields(data)
    if len(fields) != 6 or random.random() < 0.5:
        return None
    return attempt(pickle.dumps, damage(random, fields))[0]


def fuzz(data):
    trial(read_fields(data))
