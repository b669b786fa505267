"""Loads checkpoints with a damaged pickle or container, and reads all that comes out."""

import io
import pickle
import struct
import zipfile
from collections import Counter, OrderedDict
from functools import partial

import aten_mini as am

from .arguments import EXTREMES, MAX_ELEMENTS
from .mutation import splice
from .supervisor import attempt

MAX_BYTES = 6000
STORAGES = 4
DTYPES = (am.float32, am.bfloat16, am.int64, am.bool)

PIECES = [bytes([code]) for code in b"()}]Nabesut01RQ.\x85\x86\x87\x88\x81\x8f\x90\x91\x92\x93\x94"]
PIECES += [pickle.BINGET + bytes([number]) for number in range(8)]
PIECES += [b"\x8a\x08" + struct.pack("<q", n) for n in EXTREMES if -(2**63) <= n < 2**63]
PIECES += [b"ctorch\nSize\n", b"c__builtin__\nset\n", b"cos\ngetcwd\n", b"ctorch\nfloat64\n"]
PIECES += [b"ctorch._utils\n_rebuild_tensor_v3\n", b"ctorch._utils\n_rebuild_parameter\n"]


def intact(random):
    """The pickle of a checkpoint whose storages are those of `packed`."""
    tensors = [am.zeros(48 // dtype.itemsize, dtype=dtype) for dtype in random.sample(DTYPES, 2)]
    meta = am.empty(2, 3, device="meta")
    plain = [1 << 70, 0.5, "é", b"\xff", {1, (2, 3)}, Counter("aab"), am.Size([2]), am.int8, None]
    value = OrderedDict(
        a=tensors[0].view(2, -1).T, b=[tensors[1][1:], meta], c=random.sample(plain, 4)
    )
    file = io.BytesIO()
    am.save(value, file)
    return zipfile.ZipFile(file).read("archive/data.pkl")


def packed(data):
    """With right checksums, so that the damage reaches the reader of pickles."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a/data.pkl", data)
        for key in range(STORAGES):
            archive.writestr(f"a/data/{key}", bytes(range(48)))
    return file.getvalue()


def in_sequence(data):
    """The format before zip archives."""
    head = [pickle.dumps(part, 2) for part in (0x1950A86A20F9469CFC6C, 1001, {})]
    return b"".join([*head, data, pickle.dumps(["0"], 2), struct.pack("<q", 12), bytes(48)])


def trial(data):
    try:
        value, error = attempt(am.load, io.BytesIO(data))
    except pickle.UnpicklingError:
        return "refused"
    pending, seen = [value], set()
    for item in pending:
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, dict | list | tuple):
            pending += item.values() if isinstance(item, dict) else item
        elif isinstance(item, am.Tensor) and not item.is_meta and item.numel() <= MAX_ELEMENTS:
            attempt(item.clone)
    return "refused" if error else "accepted"


def trials(random, episode):
    while True:
        data = intact(random)
        wrap = random.choice((packed, packed, packed, in_sequence))
        if random.random() < 0.8:
            data = wrap(splice(random, data, PIECES))
        else:
            data = splice(random, wrap(data), PIECES)
        yield f"load({data!r})"[:4000], partial(trial, data)


def seeds(random):
    for _ in range(20):
        yield intact(random)
        yield in_sequence(intact(random))
    yield packed(intact(random))


def mutate(random, data):
    return splice(random, data, PIECES) if random.random() < 0.5 else None


def fuzz(data):
    trial(data)
    trial(packed(data))
