"""Files that are unusual, damaged, too large, or of another kind."""

import gzip
import io
import json
import math
import os
import random
import re
import warnings
import zipfile
from pathlib import Path

import pytest
import torch
from exporting import PROGRAM, WEIGHTS, Function, assert_close, export, graph_of, rewrite

from aten_mini import runtime


def test_zip64_and_misaligned_weights(layer, layer_file, path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    x = torch.randn(2, 4)
    for padding in range(4):

        def shift(records, padding=padding):
            rest = {name: records.pop(name) for name in list(records)}
            records |= {"padding": bytes(padding), **rest}

        rewrite(layer_file, path, shift)
        assert b"PK\x06\x06" in path.read_bytes()
        assert_close(runtime.load(path)(x), layer(x))


def test_mapping_and_describing_touch_no_weight(path):
    def resident_kib():
        maps = Path("/proc/self/smaps").read_text(errors="replace")
        return int(re.search(rf"{re.escape(str(path))}\n(?:.*\n)*?Rss: +(\d+)", maps)[1])

    module = torch.nn.Sequential(torch.nn.Embedding(1000, 64), torch.nn.Linear(64, 64))
    model = runtime.load(export(path, module, (torch.tensor([1, 2]),)), mmap=True)
    assert model.describe().weight_bytes == 4 * (1000 + 64 + 1) * 64
    assert resident_kib() == 0
    model(torch.tensor([3, 4]))
    assert resident_kib() > 0


def test_a_path_that_is_not_utf8(layer_file, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9 \xe2\x82\xac.pt2")
    path.write_bytes(layer_file.read_bytes())
    assert runtime.load(path).inputs[0].name == "input"


def test_what_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        runtime.load(tmp_path / "missing.pt2")
    with pytest.raises(ValueError, match="got a folder"):
        runtime.load(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ValueError, match="got a pipe"):
        runtime.load(tmp_path / "pipe")


def zip_it(layer, source, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(source, "inner.pt2")


OTHER_KINDS = {
    "a TorchScript file.*torch.export.save": lambda layer, _, path: torch.jit.save(
        torch.jit.trace(layer, torch.ones(1, 4)), path
    ),
    "a torch.save file.*torch.export.save": lambda layer, _, path: torch.save(layer, path),
    "a pickle": lambda layer, _, path: torch.save(
        layer, path, _use_new_zipfile_serialization=False
    ),
    "an empty file": lambda _, __, path: path.write_bytes(b""),
    "no zip archive": lambda _, __, path: path.write_bytes(b"<html>Not found</html>"),
    "git lfs pull": lambda _, __, path: path.write_bytes(b"version https://git-lfs.github.com/"),
    "gzip file": lambda _, source, path: path.write_bytes(gzip.compress(source.read_bytes())),
    "holds inner.pt2. Unpack": zip_it,
    "compressed.*zip -0": lambda _, source, path: rewrite(
        source, path, compression=zipfile.ZIP_DEFLATED
    ),
}


@pytest.mark.parametrize("message", OTHER_KINDS)
def test_another_kind_of_file_is_named(message, layer, layer_file, path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        OTHER_KINDS[message](layer, layer_file, path)
    with pytest.raises(ValueError, match=f"model.pt2: .*{message}"):
        runtime.load(path)


def test_a_truncated_file(layer_file, path):
    data = layer_file.read_bytes()
    for length in [2, 21, *range(100, len(data), 997), len(data) - 30, len(data) - 1]:
        path.write_bytes(data[:length])
        with pytest.raises(ValueError, match=r"truncated.*again"):
            runtime.load(path)


def weight_meta(records):
    return records[WEIGHTS]["config"]["0.weight"]["tensor_meta"]


def size_expression(records):
    return graph_of(records)["tensor_values"]["input"]["sizes"][0]["as_expr"]


def nodes(records):
    return graph_of(records)["nodes"]


DAMAGE = {
    "expected schema version 8, got 9.0.*PyTorch from 2.8 to 2.14": lambda r: r[PROGRAM].update(
        schema_version={"major": 9, "minor": 0}
    ),
    "archive version 0, got 7": lambda r: r.update(archive_version=b"7"),
    "not little-endian": lambda r: r.update(byteorder=b"big"),
    "without an exported program": lambda r: r.pop(PROGRAM),
    "no record data/weights/weight_0": lambda r: r.pop("data/weights/weight_0"),
    "0.weight lies outside its data.*52 bytes": lambda r: weight_meta(r).update(
        storage_offset={"as_int": 1}
    ),
    "0.weight lies outside its data.*there are 8": lambda r: r.update(
        {"data/weights/weight_0": bytes(8)}
    ),
    "0.weight has no data.*meta device": lambda r: r.update({"data/weights/weight_0": b""}),
    "0.weight cannot have shape": lambda r: weight_meta(r).update(strides=[{"as_int": 2**62}] * 2),
    r"no tensor has shape .* strides \[-1": lambda r: weight_meta(r).update(
        strides=[{"as_int": -1}] * 2
    ),
    "0.weight has another shape or dtype": lambda r: weight_meta(r).update(dtype=4),
    "0.bias is missing": lambda r: r[WEIGHTS]["config"].pop("0.bias"),
    "not valid JSON at byte": lambda r: r.update({PROGRAM: b'{"a": [1,'}),
    'a string for "target", got an integer': lambda r: nodes(r)[0].update(target=3),
    "linear is used before it is defined": lambda r: nodes(r).reverse(),
    "tanh is defined twice": lambda r: nodes(r).append(nodes(r)[-1]),
    "the argument self is missing": lambda r: nodes(r)[-1].update(inputs=[]),
    "limit of 160 levels of JSON nesting": lambda r: r.update({PROGRAM: b"[" * 1_000_000}),
    "limit of 100000 nodes": lambda r: graph_of(r).update(nodes=[{}] * 100_001),
    "limit of 64 levels in a size expression": lambda r: size_expression(r).update(
        expr_str="Add(" * 5000
    ),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage_is_named(message, layer_file, path):
    with pytest.raises(ValueError, match=message):
        runtime.load(rewrite(layer_file, path, DAMAGE[message]))


def test_json_past_the_limit_is_refused_unread(layer_file, path):
    data = bytearray(layer_file.read_bytes())
    entry = data.rindex(b"PK\x01\x02", 0, data.rindex(PROGRAM.encode()))
    data[entry + 20 : entry + 28] = (300 << 20).to_bytes(4, "little") * 2
    path.write_bytes(data)
    with pytest.raises(ValueError, match="limit of 268435456 bytes of JSON"):
        runtime.load(path)


def test_a_pickled_weight_must_be_a_checkpoint_and_sample_inputs_are_not_read(layer_file, path):
    with pytest.raises(ValueError, match=r"expected a file from torch\.save"):
        change = lambda r: r[WEIGHTS]["config"]["0.bias"].update(use_pickle=True)  # noqa: E731
        runtime.load(rewrite(layer_file, path, change))
    assert runtime.load(rewrite(layer_file, path, lambda r: r.pop("data/sample_inputs/model.pt")))


def test_all_that_is_unsupported_is_listed_at_once(path):
    def forward(self, x):
        with torch.no_grad():
            y = torch.special.airy_ai(x)
        total = torch.special.bessel_y0(y) + torch.special.airy_ai(x)
        return total.to(torch.uint16), x.to(torch.float8_e5m2).float()

    with pytest.raises(NotImplementedError, match="run_decompositions") as raised:
        runtime.load(export(path, forward, (torch.ones(4),)))
    assert str(raised.value).splitlines()[1:-1] == [
        "  an output with an unsigned dtype wider than uint8",
        "  aten::special_airy_ai",
        "  aten::special_bessel_y0",
        "  aten::to.dtype with a float8 dtype",
        "  aten::to.dtype with an unsigned dtype wider than uint8",
    ]


def test_text_from_a_file_cannot_steer_a_terminal(layer_file, path):
    with pytest.raises(NotImplementedError, match=r"\\x1b\[2J\\x0aé\\xe2\\x80\\xae"):
        runtime.load(
            rewrite(layer_file, path, lambda r: nodes(r)[0].update(target="\x1b[2J\né\u202e"))
        )


def _places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from _places(value[key])


def test_no_change_of_a_value_or_a_byte_crashes(layer_file, path):
    chance = random.Random(0)
    odd = [None, -1, 0, 1, 2**63 - 1, -(2**63), 1e300, "", "input", [], {}, [[]], {"as_int": -5}]

    def change(records):
        places = list(_places([records[PROGRAM], records[WEIGHTS]]))[1:]
        (container, key), (other, other_key) = chance.sample(places, 2)
        copied = json.loads(json.dumps(other[other_key]))
        container[key] = chance.choice([chance.choice(odd), copied])

    outcomes = set()
    for turn in range(1500):
        if turn % 3:
            rewrite(layer_file, path, change)
        else:
            data = bytearray(layer_file.read_bytes())
            data[-chance.randrange(1, 1000)] = chance.randrange(256)
            path.write_bytes(data)
        try:
            runtime.load(path)(torch.ones(2, 4))
            outcomes.add("ran")
        except (ValueError, TypeError, IndexError, RuntimeError):
            outcomes.add("refused")
    assert outcomes == {"ran", "refused"}


def shuffled(value, chance):
    if isinstance(value, list):
        return [shuffled(item, chance) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}


def test_the_keys_of_an_object_may_come_in_any_order(path):
    def forward(self, x):
        result = x + self.metadata
        with torch.no_grad():
            self.metadata.add_(1).mul_(2)
        return result

    module = Function(forward, metadata=torch.zeros(1))
    source = export(path.with_name("source.pt2"), module, (torch.ones(1),))
    chance = random.Random(0)
    for _ in range(50):
        model = runtime.load(rewrite(source, path, lambda r: r.update(shuffled(r, chance))))
        assert [model(torch.ones(1)).item() for _ in range(3)] == [1, 3, 7]


def test_json_is_read_as_python_reads_it(path):
    def change(records):
        nodes(records)[0]["metadata"]["stack_trace"] = 'File "caf\udce9 \U0001f600 \ud800", NaN'
        nodes(records)[0]["inputs"][1]["arg"] = {"as_float": -math.inf}
        nodes(records)[1]["inputs"][1]["arg"] = {"as_float": math.nan}
        text = json.dumps(records[PROGRAM]).replace('"target":', '"target": "earlier", "target":')
        records[PROGRAM] = text.encode()

    source = path.with_name("source.pt2")
    export(source, lambda self, x: (x * 2.0, x * 3.0, x * 0.5), (torch.ones(1),))
    results = runtime.load(rewrite(source, path, change))(torch.ones(1))
    assert [str(result.item()) for result in results] == ["-inf", "nan", "0.5"]


def as_from_pytorch_2_8(module):
    """It keeps each folder of tensors as a checkpoint."""

    def change(records):
        for name in [name for name in records if name.startswith(("data/weights", "data/const"))]:
            del records[name]
        for folder, tensors in [("weights", module.state_dict()), ("constants", {"c": module.c})]:
            file = io.BytesIO()
            torch.save(dict(tensors), file)
            records[f"data/{folder}/model.pt"] = file.getvalue()

    return change


@pytest.mark.parametrize("mmap", [False, True])
def test_pickled_weights_are_read(path, tmp_path, mmap):
    module = Function(lambda self, x: self.b(self.a(x)) * self.c + self.n.add_(1), n=torch.ones(()))
    module.a, module.b, module.c = torch.nn.Linear(4, 4), torch.nn.Linear(4, 4), torch.randn(8)[3:7]
    module.b.weight = module.a.weight
    x = torch.randn(2, 4)
    old = rewrite(export(path, module, (x,)), tmp_path / "old.pt2", as_from_pytorch_2_8(module))
    model = runtime.load(old, mmap=mmap)
    for _ in range(2):
        assert_close(model(x), module(x).detach())
