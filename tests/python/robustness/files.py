"""Damages model files, and takes whatever still loads through to a run."""

import io
import json
import math
import os
import tempfile
import zipfile
from functools import partial
from pathlib import Path
from random import Random
from unittest import mock

import aten_mini as am
from aten_mini import runtime
from aten_mini.runtime._structure import unflatten

from .arguments import MAX_ELEMENTS
from .calls import OPERATORS
from .mutation import disturb, places_in, splice
from .programs import Program, pack
from .supervisor import attempt

EXAMPLE = Path(__file__).parents[3] / "examples" / "circle.pt2"
PIECES = (*"()[]{},-'\"0\0é", "9" * 19, "Mul(", "Pow(", "FloorDiv(", "Integer(0)", "null", "s6")
BYTES = (b"\0", b"\1", b"\xff", b"\xff\xff", b"\xff" * 4, b"\xff" * 7 + b"\x7f", b"PK\6\7")
TARGETS = [f"torch.ops.aten.{name}" for name in OPERATORS]
PROGRAM, WEIGHTS = "models/model.json", "data/weights/model_weights_config.json"
MAX_BYTES = 40_000


def unpack(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        records = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    return records | {name: json.loads(records[name]) for name in records if name.endswith(".json")}


def damage_directory(random, data):
    data = bytearray(data)
    directory = data.index(b"PK\1\2")
    for _ in range(random.choice((1, 2, 4))):
        at = random.randrange(random.choice((0, directory, len(data) - 100)), len(data))
        piece = random.choice(BYTES)
        data[at : at + len(piece)] = piece
    return splice(random, bytes(data), BYTES) if random.random() < 0.1 else bytes(data)


def damage_records(random, data):
    records = unpack(data)
    program = records[PROGRAM]
    for _ in range(random.choice((1, 1, 2, 3))):
        nodes = [node for node, key in places_in(program) if key == "target"]
        if nodes and random.random() < 0.1:
            random.choice(nodes)["target"] = random.choice(TARGETS)
            continue
        arguments = [node["inputs"] for node in nodes if isinstance(node.get("inputs"), list)]
        tree = random.choice((program, program, records[WEIGHTS], arguments, arguments))
        if tree:
            disturb(random, tree, PIECES)
    return pack(records)


def is_small(shapes):
    return all(math.prod(max(size, 1) for size in shape) <= MAX_ELEMENTS for shape in shapes)


def run(random, model):
    if random.random() < 0.7:
        shapes = model._examples
    else:
        free = random.choice((0, 1, 3))
        shapes = [[s.min if s.min == s.max else free for s in port.sizes] for port in model.inputs]
    if not is_small(shapes):
        return "too large"
    inputs = [
        (*shape, 1)[0] if port.is_number else am.ones(shape, dtype=port.dtype)
        for shape, port in zip(shapes, model.inputs, strict=True)
    ]
    parameters = model._parameters
    values = [unflatten(structure, inputs) for structure in parameters._structures]
    count = len(parameters._positional)
    args, kwargs = values[:count], dict(zip(parameters._keywords, values[count:], strict=True))
    report = model.describe(*args, **kwargs)
    if not is_small(shape.sizes for step in report.steps for shape in step.outputs):
        return "too large"
    model(*args, **kwargs)
    model(*args, **kwargs)
    return "ran"


def trial(random, path):
    model, error = attempt(runtime.load, path)
    if error:
        return "refused at load"
    return attempt(run, random, model)[0] or "refused in a run"


def trials(random, episode):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pt2")
        while True:
            data = EXAMPLE.read_bytes()
            if random.random() < 0.25:
                data = damage_directory(random, data)
            else:
                data = data if random.random() < 0.3 else pack(Program(random).records())
                data = damage_records(random, data)
            path.write_bytes(data)
            yield f"the file {path}, which a crash leaves behind", partial(trial, random, path)


def seeds(random):
    yield EXAMPLE.read_bytes()
    with mock.patch.object(zipfile, "ZIP64_LIMIT", 1):
        zip64 = pack(unpack(EXAMPLE.read_bytes()))
    yield zip64
    for _ in range(60):
        yield pack(Program(random).records())


def seeds_from(paths):
    """The small ones among exported models, without the stack traces that nothing reads."""
    for path in paths:
        if not path.is_file() or path.stat().st_size > 20 * MAX_BYTES:
            continue
        if attempt(runtime.load, path)[1]:
            continue
        records = unpack(path.read_bytes())
        for node, key in places_in(records[PROGRAM]):
            if key == "target":
                node.pop("metadata", None)
        data = pack({name: records[name] for name in records if "sample_inputs" not in name})
        if len(data) <= MAX_BYTES:
            yield data


def mutate(random, data):
    try:
        return (damage_directory if random.random() < 0.1 else damage_records)(random, data)
    except Exception:  # it is too damaged to be taken apart
        return None


def fuzz(data):
    with open(os.memfd_create("model"), "wb", buffering=0) as file:
        file.write(data)
        trial(Random(len(data)), f"/proc/self/fd/{file.fileno()}")
