"""Packed weights on disk: shared by processes, and never trusted."""

import os
import subprocess
import sys
import time
import zlib

import pytest
import torch
from exporting import export
from measuring import measure, measures_memory
from torch import nn

from aten_mini import _C, runtime

PRECISIONS = [None, "bfloat16", "int8", "int4"]


class Network(nn.Module):
    def __init__(self, width=256):
        super().__init__()
        self.table = nn.Embedding(300, width)
        self.image = nn.Conv2d(width, 64, 3, padding=1)
        self.layers = nn.Sequential(*(nn.Linear(width, width) for _ in range(3)))

    def forward(self, ids):
        hidden = self.layers(self.table(ids))
        return self.image(hidden.t().reshape(1, -1, 4, 4))


IDS = torch.arange(16)


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    torch.manual_seed(0)
    path = export(tmp_path_factory.mktemp("network") / "network.pt2", Network(), (IDS,))
    time.sleep(0.1)  # the hashes of a file that has just been written are not kept
    return path


def run(path, **options):
    return runtime.load(path, **options)(IDS).tolist()


def entries(folder):
    return {path.name: path.stat().st_ino for path in folder.iterdir()}


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_later_load_maps_what_the_first_stored(precision, network, tmp_path):
    expected = run(network, precision=precision)
    cache = tmp_path / "new/cache"
    assert run(network, precision=precision, cache_dir=cache) == expected
    stored = entries(cache)
    assert len(stored) >= 5
    for source in (network, network.read_bytes()):
        model = runtime.load(source, precision=precision, cache_dir=cache)
        assert model(IDS).tolist() == expected
        with open("/proc/self/maps") as maps:
            assert maps.read().count(str(cache)) >= 5
    assert entries(cache) == stored
    before = _C._bytes_checked()
    run(network, precision=precision, cache_dir=cache)
    assert _C._bytes_checked() - before < network.stat().st_size / 10


def test_the_key_covers_weights_precision_and_instruction_set(network, path, tmp_path):
    cache = tmp_path / "cache"
    for precision in PRECISIONS:
        assert run(network, precision=precision, cache_dir=cache) == run(
            network, precision=precision
        )
    torch.manual_seed(1)
    export(path, Network(), (IDS,))
    assert run(path, cache_dir=cache) == run(path) != run(network)
    script = f"""
import aten_mini as am
for cache in ({str(cache)!r}, None):
    print(am.runtime.load({str(path)!r}, cache_dir=cache)(am.arange(16)).tolist())
"""
    env = os.environ | {"ATEN_MINI_CPU_CAPABILITY": "baseline"}
    cached, plain = subprocess.check_output([sys.executable, "-c", script], env=env).splitlines()
    assert cached == plain


def test_weights_with_one_checksum_are_told_apart(tmp_path):
    def file_with(weight, name):
        layer = nn.Linear(64, 64, bias=False)
        layer.weight.data = torch.frombuffer(bytearray(weight), dtype=torch.float32).view(64, 64)
        (tmp_path / name).parent.mkdir()
        return export(tmp_path / name, layer, (torch.ones(1, 64),))

    first = torch.ones(64, 64).numpy().tobytes()
    # Adding the checksum's polynomial leaves it as it is.
    second = (int.from_bytes(first, "little") ^ 0x1DB710641).to_bytes(len(first), "little")
    assert zlib.crc32(first) == zlib.crc32(second)
    path = tmp_path / "model.pt2"
    for source in (file_with(first, "a/m.pt2"), file_with(second, "b/m.pt2")):
        path.write_bytes(source.read_bytes())
        os.utime(path, (0, 0))
        time.sleep(0.1)
        x = torch.ones(1, 64)
        assert runtime.load(path, cache_dir=tmp_path / "cache")(x).equal(runtime.load(path)(x))


DAMAGES = {
    "empty": lambda data, other: b"",
    "truncated": lambda data, other: data[:-1],
    "longer": lambda data, other: data + b"\0",
    "half written": lambda data, other: data[:4096].ljust(len(data), b"\0"),
    "a flipped bit": lambda data, other: data[:99] + bytes([data[99] ^ 64]) + data[100:],
    "another entry": lambda data, other: other,
    "another version": lambda data, other: data[:-64] + b"\xff" + data[-63:],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_bad_entry_is_made_again(damage, network, tmp_path):
    expected = run(network, cache_dir=tmp_path)
    whole = {path: path.read_bytes() for path in sorted(tmp_path.iterdir(), key=os.path.getsize)}
    contents = list(whole.values())
    for index, path in enumerate(whole):
        path.unlink()
        path.write_bytes(DAMAGES[damage](contents[index], contents[index - 1]))
    assert run(network, cache_dir=tmp_path) == expected
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == whole


def test_processes_may_race(network, tmp_path):
    script = f"""
import aten_mini as am
input()
print(am.runtime.load({str(network)!r}, cache_dir={str(tmp_path)!r})(am.arange(16)).tolist())
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(4)]
    for racer in racers:
        print(file=racer.stdin, flush=True)
    assert {racer.communicate()[0] for racer in racers} == {f"{run(network)}\n"}
    assert {path.suffix for path in tmp_path.iterdir()} == {".weight"}


def test_a_folder_that_takes_nothing_costs_only_speed(network, tmp_path):
    expected = run(network)
    for folder in ("/proc/cache", "/proc", network):
        assert run(network, cache_dir=folder) == expected
    script = f"""
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    print(load(path, cache_dir={str(tmp_path)!r})(am.arange(16)).sum().item())
    """
    assert measure(script, network) == [runtime.load(network)(IDS).sum().item()]
    assert all(p.suffix == ".weight" and p.stat().st_size < 1000 for p in tmp_path.iterdir())


def test_an_empty_name_is_no_cache_and_a_tilde_is_home(network, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert run(network, cache_dir="") == run(network, cache_dir="~/cache")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_a_model_outlives_its_cache(network, tmp_path):
    model = runtime.load(network, cache_dir=tmp_path)
    expected = model(IDS)
    for path in tmp_path.iterdir():
        path.unlink()
    assert model(IDS).equal(expected)


@measures_memory
@pytest.mark.parametrize("precision", [None, "int8"])
def test_a_later_process_holds_under_a_tenth_privately(precision, path, tmp_path):
    export(path, Network(2048), (IDS,))
    script = f"""
    before = mib("RssAnon")
    model = load(path, precision={precision!r}, cache_dir={str(tmp_path / "cache")!r})
    model(am.arange(16))
    print(mib("RssAnon") - before)
    """
    measure(script, path)
    assert measure(script, path)[0] < 0.1 * path.stat().st_size / 2**20
