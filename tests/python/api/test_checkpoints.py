"""`load` and `save`, against `torch.save` and `torch.load`."""

import argparse
import io
import os
import pickle
import zipfile
from collections import Counter, OrderedDict

import pytest
import torch
from optable.samples import ALL_DTYPES
from optable.tensors import ours

import aten_mini as am

PLAIN = [None, True, -1, 255, 70000, -(2**63), 2**90, 0.1, "é\udc80", b"\0\xff", 1j, {(1, 2): {3}}]
PLAIN += [bytearray(b"ab"), Counter("aab"), (), OrderedDict(z=1, a=[])]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "checkpoint.pt"


def assert_same(mine, theirs):
    assert (mine.stride(), mine.storage_offset()) == (theirs.stride(), theirs.storage_offset())
    torch.testing.assert_close(torch.from_dlpack(mine), theirs.detach(), rtol=0, atol=0)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
@pytest.mark.parametrize("zipped", [True, False], ids=["zip", "sequence"])
def test_what_pytorch_saves_is_loaded(path, zipped, protocol):
    tensors = {dtype: torch.arange(12).to(dtype).view(3, 4)[1:].T for dtype in ALL_DTYPES}
    tensors |= {"empty": torch.ones(0, 3), "parameter": torch.nn.Parameter(torch.tensor(2.5))}
    tensors["noted"] = torch.ones(2)
    tensors["noted"].note = "ignored"
    value = [PLAIN, list(tensors.values()), torch.Size([2, 3]), torch.device("cpu"), torch.half]
    torch.save(value, path, pickle_protocol=protocol, _use_new_zipfile_serialization=zipped)
    for source in (path, str(path), io.BytesIO(path.read_bytes())):
        plain, loaded, *others = am.load(source, weights_only=True)
        assert plain == PLAIN and list(map(type, plain)) == list(map(type, PLAIN))
        assert others == [am.Size([2, 3]), am.device("cpu"), am.half]
        for mine, theirs in zip(loaded, tensors.values(), strict=True):
            assert_same(mine, theirs)


@pytest.mark.parametrize("mmap", [False, True])
def test_pytorch_loads_what_is_saved(path, mmap):
    tensors = [am.arange(12).to(ours(dtype)).view(3, 4)[1:].T for dtype in ALL_DTYPES]
    tensors += [am.ones(0, 3), am.tensor(2.5), am.ones(3).expand(2, 3)]
    meta = am.empty(2, 3, device="meta")
    am.save([PLAIN, tensors, meta, am.Size([2]), am.device("cpu"), am.half], path)
    plain, loaded, their_meta, *others = torch.load(path, weights_only=True, mmap=mmap)
    assert plain == PLAIN and others == [torch.Size([2]), torch.device("cpu"), torch.half]
    assert their_meta.is_meta and am.load(path)[2].shape == their_meta.shape == (2, 3)
    for mine, theirs in zip(tensors, loaded, strict=True):
        assert_same(mine, theirs)
        assert theirs.data_ptr() % 64 == mine.storage_offset() * mine.itemsize or not mine.numel()


def test_a_state_dict_goes_there_and_back_with_its_tied_weights(path):
    def make():
        module = torch.nn.Sequential(
            *(torch.nn.Linear(3, 3) for _ in "ab"), torch.nn.BatchNorm1d(3)
        )
        module[1].weight = module[0].weight
        return module

    original, restored = make(), make()
    torch.save(original.state_dict(), path)
    state = am.load(path)
    assert (
        type(state) is OrderedDict and state["0.weight"].data_ptr() == state["1.weight"].data_ptr()
    )
    am.save(state, path)
    back = torch.load(path)
    assert back["0.weight"].data_ptr() == back["1.weight"].data_ptr()
    assert back._metadata == original.state_dict()._metadata
    restored.load_state_dict(back)
    torch.testing.assert_close(restored.state_dict(), original.state_dict())


def test_containers_may_hold_themselves(path):
    value = {"all": []}
    value["all"].append(value)
    am.save(value, path)
    for loaded in (am.load(path), torch.load(path)):
        assert loaded["all"][0] is loaded


def test_negative_and_conjugate_views_keep_their_values(path):
    z = torch.tensor([1 + 2j, 3 - 4j])
    torch.save([z.conj(), z.clone().conj().imag, z], path)
    assert [t.tolist() for t in am.load(path)] == [[1 - 2j, 3 + 4j], [-2, 4], [1 + 2j, 3 - 4j]]


def test_map_location(path):
    torch.save(torch.ones(2), path, _use_new_zipfile_serialization=False)
    path.write_bytes(path.read_bytes().replace(b"\x03\0\0\0cpu", b"\x03\0\0\0mps"))
    with pytest.raises(RuntimeError, match=r"saved from 'mps'.*map_location"):
        am.load(path)
    for placement in ("cpu", am.device("cpu"), {"mps": "cpu"}, lambda storage, _: storage):
        assert am.load(path, map_location=placement).tolist() == [1, 1]
    assert am.load(path, "meta").is_meta


class Subclass(torch.Tensor):
    pass


class MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("zipped", [True, False], ids=["zip", "sequence"])
def test_nothing_is_called_and_what_is_refused_is_named(path, tmp_path, zipped):
    for value, name in [
        (MakesAFolder(tmp_path / "made"), "posix.mkdir"),
        (argparse.Namespace(rate=1), "argparse.Namespace"),
        (torch.nn.Linear(2, 2), "torch.nn.modules.linear.Linear"),
        (torch.ones(2).as_subclass(Subclass), "Subclass"),
        (torch.ones(2).to_sparse(), "_rebuild_sparse_tensor"),
        (torch.ones(2).to(torch.float8_e5m2), "float8_e5m2"),
    ]:
        torch.save({"x": value}, path, _use_new_zipfile_serialization=zipped)
        with pytest.raises(pickle.UnpicklingError, match=name):
            am.load(path, weights_only=False)
    assert not (tmp_path / "made").exists()


def with_pickle(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a/data.pkl", b"\x80\x02" + data + b".")
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b")" + b"\x85" * 100_000, "nest more than 100"),
        (b"})q\0" + b"h\0\x86q\0" * 60 + b"Ns", "a key has more than 1000 items"),
        (b"(" * 10_000_001, "limit of 10000000 values"),
        (b"X\xff\xff\xff\x7f", "has no end"),
    ],
    ids=["deep", "wide", "long", "short"],
)
def test_the_limits(data, message):
    with pytest.raises(pickle.UnpicklingError, match=message):
        am.load(with_pickle(data))


def test_damage_and_other_files_are_told_apart(path):
    torch.save(torch.full((100,), 1.5), path)
    whole = path.read_bytes()
    for data, message in [
        (whole.replace(b"\0\0\xc0\x3f", b"\0\0\xc0\x3e", 1), "checksum"),
        (whole[:500], "truncated"),
        (b"", "an empty file"),
        (pickle.dumps([1]), "a plain pickle"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ]:
        path.write_bytes(data)
        with pytest.raises(pickle.UnpicklingError, match=message):
            am.load(path)
    with pytest.raises(FileNotFoundError):
        am.load(path.with_name("missing"))


def test_a_file_without_checksums_is_read(path):
    torch.serialization.set_crc32_options(False)
    try:
        torch.save(torch.ones(3), path)
    finally:
        torch.serialization.set_crc32_options(True)
    assert am.load(path).tolist() == [1, 1, 1]


def test_a_refused_value_leaves_the_file_as_it_was(path):
    am.save(1, path)
    with pytest.raises(TypeError, match=r"argparse\.Namespace"):
        am.save([am.ones(2), argparse.Namespace()], path)
    assert am.load(path) == 1
    assert list(path.parent.iterdir()) == [path]
