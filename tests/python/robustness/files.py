"""Damages model files, and takes whatever still loads through to a run."""

import json
import math
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import aten_mini as am
from aten_mini import runtime

from .arguments import MAX_ELEMENTS
from .calls import OPERATORS
from .mutation import disturb, places_in, splice
from .programs import Program, write_archive
from .supervisor import attempt

EXAMPLE = Path(__file__).parents[3] / "examples" / "circle.pt2"
PIECES = (*"()[]{},-'\"0\0é", "9" * 19, "Mul(", "Pow(", "FloorDiv(", "Integer(0)", "null", "s6")
BYTES = (b"\0", b"\1", b"\xff", b"\xff\xff", b"\xff" * 4, b"\xff" * 7 + b"\x7f", b"PK\6\7")
TARGETS = [f"torch.ops.aten.{name}" for name in OPERATORS]


def example_records():
    with zipfile.ZipFile(EXAMPLE) as archive:
        records = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    return records | {name: json.loads(records[name]) for name in records if name.endswith(".json")}


def damage_directory(random, path):
    data = bytearray(EXAMPLE.read_bytes())
    directory = data.index(b"PK\1\2")
    for _ in range(random.choice((1, 2, 4))):
        at = random.randrange(random.choice((0, directory, len(data) - 100)), len(data))
        piece = random.choice(BYTES)
        data[at : at + len(piece)] = piece
    path.write_bytes(splice(random, bytes(data), BYTES) if random.random() < 0.1 else data)


def damage_records(random, path):
    records = example_records() if random.random() < 0.3 else Program(random).records()
    records = json.loads(json.dumps(records, default=bytes.hex))
    program = records["models/model.json"]
    for _ in range(random.choice((1, 1, 2, 3))):
        nodes = [node for node, key in places_in(program) if key == "target"]
        if nodes and random.random() < 0.1:
            random.choice(nodes)["target"] = random.choice(TARGETS)
            continue
        table = records["data/weights/model_weights_config.json"]
        arguments = [node["inputs"] for node in nodes if isinstance(node.get("inputs"), list)]
        tree = random.choice((program, program, table, arguments, arguments))
        if tree:
            disturb(random, tree, PIECES)
    binary = {name: bytes.fromhex(data) for name, data in records.items() if isinstance(data, str)}
    write_archive(path, records | binary)


def is_small(shapes):
    return all(math.prod(max(size, 1) for size in shape) <= MAX_ELEMENTS for shape in shapes)


def run(random, model):
    shapes = [
        [size.min if size.min == size.max else random.choice((0, 1, 3)) for size in port.sizes]
        for port in model.inputs
    ]
    if not is_small(shapes):
        return "too large"
    inputs = [am.ones(s, dtype=port.dtype) for s, port in zip(shapes, model.inputs, strict=True)]
    report = model.describe(*inputs)
    if not is_small(shape.sizes for step in report.steps for shape in step.outputs):
        return "too large"
    model(*inputs)
    model(*inputs)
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
            random.choice((damage_directory, *[damage_records] * 3))(random, path)
            yield f"the file {path}, which a crash leaves behind", partial(trial, random, path)
