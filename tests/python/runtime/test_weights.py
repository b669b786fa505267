"""A model owns its weights: checked, once, and whatever happens to the file."""

import copy
import os
import pickle
import random
import shutil
import zipfile

import pytest
import torch
from exporting import PROGRAM, Function, assert_close, export, rewrite
from measuring import measure, measures_memory
from torch import nn
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime
from aten_mini.runtime import _source


def test_a_flipped_bit_is_refused_or_changes_nothing(layer, layer_file, path):
    x, data = torch.randn(2, 4), layer_file.read_bytes()
    expected = runtime.load(layer_file)(x)
    in_weights = data.index(layer[0].weight.numpy().tobytes())
    chance = random.Random(0)
    refusals = 0
    for at in [*range(in_weights, in_weights + 48), *chance.sample(range(len(data)), 1500)]:
        damaged = bytearray(data)
        damaged[at] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        try:
            model = runtime.load(path)
        except ValueError:
            refusals += 1
            continue
        assert model(x).equal(expected)
    assert refusals > 500


def test_checksums_agree_with_zipfiles_at_any_length(path, tmp_path):
    lengths = [1, 7, 8, 9, 127, 128, 255, 256, 257, 384, 1001, 131_072, 300_001]
    buffers = {f"b{n}": torch.randint(256, (n,), dtype=torch.uint8) for n in lengths}
    module = Function(lambda self, x: [x + b for b in self.buffers()], **buffers)
    x = torch.zeros(1, dtype=torch.uint8)
    repacked = rewrite(export(path, module, (x,)), tmp_path / "repacked.pt2")
    assert_close(runtime.load(repacked)(x), module(x))


OVERWRITES = {
    "truncated": lambda path: os.truncate(path, 10),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "deleted": os.remove,
}


@pytest.mark.parametrize("overwrite", OVERWRITES)
def test_a_model_outlives_its_file(overwrite, path):
    module = nn.Sequential(nn.Conv2d(16, 64, 3), nn.BatchNorm2d(64), nn.Conv2d(64, 600, 1)).eval()
    sizes = [{0: Dim.AUTO, 2: Dim.AUTO, 3: Dim.AUTO}]
    model = runtime.load(
        export(path, module, (torch.ones(2, 16, 9, 9),), dynamic_shapes=sizes), max_plans=1
    )
    OVERWRITES[overwrite](path)
    for shape in [(1, 16, 4, 4), (2, 16, 30, 30), (0, 16, 5, 5), (1, 16, 9, 9)]:
        x = torch.randn(shape)
        with torch.no_grad():
            assert_close(copy.copy(model)(x), module(x))


@pytest.mark.parametrize("overwrite", [None, *OVERWRITES])
def test_a_weight_that_was_let_go_is_read_again_and_checked(overwrite, path):
    """While `y` is empty, only the product reads the weight."""
    module = Function(
        lambda self, x, y: (x @ self.weight, y * self.weight), weight=torch.randn(4, 5)
    )
    x, y = torch.randn(3, 4), torch.randn(2, 1, 1)
    model = runtime.load(export(path, module, (x, y), dynamic_shapes=[None, {0: Dim.AUTO}]))
    assert_close(model(x, y[:0]), module(x, y[:0]))
    if overwrite:
        OVERWRITES[overwrite](path)
    if overwrite in (None, "deleted"):
        assert_close(model(x, y), module(x, y))
    else:
        with pytest.raises(RuntimeError, match="changed since it was loaded"):
            model(x, y)
    assert_close(model(x, y[:0]), module(x, y[:0]))


@pytest.mark.parametrize("largest_embedded", [0, 1 << 20])
def test_a_pickle_never_gives_another_model(path, tmp_path, monkeypatch, largest_embedded):
    monkeypatch.setattr(_source, "LARGEST_EMBEDDED", largest_embedded)
    module = Function(lambda self, x: x * self.weight, weight=torch.ones(3))
    original = export(tmp_path / "original.pt2", module, (torch.ones(3),))
    model = runtime.load(rewrite(original, path))
    status = path.stat()
    rewrite(original, path, lambda records: records.update({"data/weights/weight_0": bytes(12)}))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(RuntimeError, match="changed since"):
        pickle.loads(pickle.dumps(model))


def test_mapped_weights_give_the_same_results(layer, layer_file, path):
    x = torch.randn(3, 4)
    for file in (layer_file, rewrite(layer_file, path)):  # which misaligns them
        model = runtime.load(file, mmap=True)
        assert_close(model(x), layer(x))
        assert_close(pickle.loads(pickle.dumps(model))(x), layer(x))


def test_two_inputs_may_name_one_buffer(path, tmp_path):
    def forward(self, x):
        self.first.add_(x)
        return self.second * 1

    def tie(records):
        for spec in records[PROGRAM]["graph_module"]["signature"]["input_specs"][:2]:
            spec["buffer"]["buffer_name"] = "first"

    module = Function(forward, first=torch.zeros(2), second=torch.zeros(2))
    tied = rewrite(export(path, module, (torch.ones(2),)), tmp_path / "tied.pt2", tie)
    model = runtime.load(tied)
    assert model(torch.ones(2)).tolist() == [1, 1]
    assert pickle.loads(pickle.dumps(model))(torch.ones(2)).tolist() == [2, 2]


def test_records_that_overlap_cannot_multiply_memory(path, tmp_path):
    buffers = {f"b{i}": torch.zeros(1 if i else 100_000) for i in range(4)}
    module = Function(lambda self, x: [x + b for b in self.buffers()], **buffers)
    repacked = rewrite(export(path, module, (torch.ones(1),)), tmp_path / "repacked.pt2")
    with zipfile.ZipFile(repacked, "a") as archive:
        large = archive.getinfo("top/data/weights/weight_0")
        for i in range(1, 4):
            entry = archive.getinfo(f"top/data/weights/weight_{i}")
            entry.header_offset, entry.CRC = large.header_offset, large.CRC
            entry.file_size = entry.compress_size = large.file_size
        archive.writestr("top/extra", "")
    with pytest.raises(ValueError, match="records overlap"):
        runtime.load(repacked)


def test_copies_hold_no_file(counter_file, path):
    model = runtime.load(shutil.copy(counter_file, path))
    before = len(os.listdir("/proc/self/fd"))
    copies = [copier(model) for copier in [copy.copy, copy.deepcopy] * 10]
    assert len(os.listdir("/proc/self/fd")) <= before
    assert [twin(torch.ones(2)).tolist() for twin in copies] == [[1, 1]] * 20


def squares(count=6, dtype=torch.float32):
    return {f"w{i}": torch.randn(1536, 1536).to(dtype) for i in range(count)}


def through(layer):
    def forward(self, x):
        for weight in self.buffers():
            x = layer(x, weight)
        return x

    return forward


def tied(self, x):
    return F.linear(F.embedding(x[:, 0].long(), self.table), self.table)


FORMS = {
    "packed": lambda: Function(through(F.linear), **squares()),
    "normalised": lambda: Function(through(lambda x, w: x @ (w / w.abs().sum(0))), **squares()),
    "dequantised": lambda: Function(
        through(lambda x, w: F.linear(x, w.float() * 0.1)), **squares(24, torch.int8)
    ),
    "used twice": lambda: Function(through(lambda x, w: x @ w @ w.T), **squares()),
    "also plain": lambda: Function(through(lambda x, w: x @ w + w[0]), **squares()),
    "tied": lambda: Function(tied, table=torch.randn(9000, 1536)),
}


@measures_memory
@pytest.mark.parametrize("form", FORMS)
def test_resident_memory_follows_the_weights(form, path):
    export(path, FORMS[form](), (torch.ones(2, 1536),), dynamic_shapes=[{0: Dim.AUTO}])
    for maps in (False, True):
        script = f"""
            model = load(path, mmap={maps})
            copies = [copy.copy(model) for _ in range(3)]
            for rows in (2, 1, 5, 0):
                copies[0](am.ones(rows, 1536))
            report = model.describe()
            print((mib() - start - report.arena_bytes / 2**20) / (report.weight_bytes / 2**20))
        """
        assert measure(script, path)[0] < 1.3


@measures_memory
def test_small_weights_are_not_kept_beside_their_packed_forms(path):
    weights = {f"w{i}": torch.randn(88, 88) for i in range(400)}
    export(path, Function(through(F.linear), **weights), (torch.ones(2, 88),))
    script = """
        model = load(path)
        before = mib("RssAnon")  # without the pages of the library's code
        model(am.ones(2, 88))
        print((mib("RssAnon") - before) / (400 * 88 * 88 * 4 / 2**20))
    """
    assert measure(script, path)[0] < 0.2


@measures_memory
def test_all_shapes_share_one_winograd_form_of_a_weight(path):
    weights = {f"w{i}": torch.randn(256, 256, 3, 3) / 48 for i in range(20)}
    module = Function(through(lambda x, w: F.conv2d(x, w, padding=1)), **weights)
    sizes = [{2: Dim.AUTO, 3: Dim.AUTO}]
    export(path, module, (torch.ones(1, 256, 8, 8),), dynamic_shapes=sizes)
    script = """
        model = load(path)
        for side in (2, 8, 16, 4):
            model(am.ones(1, 256, side, side))
        print((mib() - start) / (model.describe().weight_bytes / 2**20))
    """
    assert 1.5 < measure(script, path)[0] < 2


@measures_memory
def test_copies_share_the_packed_weights(path):
    export(path, FORMS["packed"](), (torch.ones(1, 1536),))
    script = """
        model = load(path)
        model(am.ones(1, 1536))
        before, copies = mib(), [copy.copy(model) for _ in range(10)]
        for twin in copies:
            twin(am.ones(1, 1536))
        print(mib() - before)
    """
    assert measure(script, path)[0] < 2


@measures_memory
def test_a_cache_of_zeros_is_held_once(path):
    module = Function(lambda self, x: self.cache.add_(x).sum(), cache=torch.zeros(10 << 20))
    script = """
        model = load(path)
        model(am.ones(1))
        model.reset()
        print(mib() - start, model(am.ones(1)).item())
    """
    grown, total = measure(script, export(path, module, (torch.ones(1),)))
    assert grown < 1.3 * 40 and total == 10 << 20
