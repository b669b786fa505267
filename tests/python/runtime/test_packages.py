"""Several programs with one store of weights and one state."""

import copy
import pickle
import threading
import zlib

import pytest
import torch
from exporting import Function, assert_close, export
from measuring import measure, measures_memory
from torch.export.pt2_archive._package import package_pt2

import aten_mini
from aten_mini import runtime


def write(self, x):
    self.total.add_(x @ self.weight)
    return x + 1


def read(self, x):
    return self.total * x


def alone(self, x):
    return x @ self.weight.T


def programs(width=4, **changed):
    torch.manual_seed(0)
    buffers = {"weight": torch.randn(width, width), "total": torch.zeros(width)}
    modules = {
        f.__name__: Function(f, **buffers | changed.get(f.__name__, {})) for f in (write, read)
    }
    modules["alone"] = Function(alone, weight=buffers["weight"])
    return {name: torch.export.export(m, (torch.ones(width),)) for name, m in modules.items()}


def save(form, folder, exported):
    if form == "archive":
        package_pt2(str(folder / "all.pt2"), exported_programs=exported)
        return folder / "all.pt2"
    for name, program in exported.items():
        torch.export.save(program, folder / f"{name}.pt2")
    (folder / "config.json").write_text("{}")
    (folder / "._write.pt2").write_text("what macOS adds to a copy")
    return folder


@pytest.fixture(params=["archive", "folder"])
def source(request, tmp_path):
    return save(request.param, tmp_path, programs())


ONES = aten_mini.ones(4)


@pytest.mark.parametrize("mmap", [False, True])
def test_what_one_program_writes_another_reads(source, mmap):
    package, weight = (
        runtime.load_package(source, mmap=mmap),
        programs()["alone"].state_dict["weight"],
    )
    assert list(package) == ["alone", "read", "write"]
    for count in range(3):
        assert_close(package["read"](ONES), count * weight.sum(0))
        package["write"](ONES)
    assert_close(package["alone"](ONES), weight.sum(1))
    state = package.state()
    assert list(state) == list(package["alone"].state()) == ["total"]
    package.reset()
    assert package["read"](ONES).tolist() == [0] * 4
    package["read"].load_state(state)
    assert_close(package["read"](ONES), 3 * weight.sum(0))
    with pytest.raises(KeyError, match="no program 'decode'; it has alone, read, write"):
        package["decode"]


@pytest.mark.parametrize("duplicate", [copy.copy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_from_the_same_state_alone(source, duplicate):
    package = runtime.load_package(source)
    package["write"](ONES)
    once = package["read"](ONES)
    twin, member = duplicate(duplicate(package)), duplicate(package["read"])
    twin["write"](ONES)
    assert aten_mini.equal(twin["read"](ONES), 2 * once)
    assert aten_mini.equal(package["read"](ONES), once) and aten_mini.equal(member(ONES), once)


def test_threads_take_turns_with_the_state(tmp_path):
    package = runtime.load_package(
        save("folder", tmp_path, programs(write={"weight": torch.eye(4)}))
    )
    seen = []

    def work():
        for _ in range(300):
            package["write"](ONES)
            seen.append(set(package["read"](ONES).tolist()))

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert package["read"](ONES).tolist() == [900] * 4 and all(len(values) == 1 for values in seen)


@pytest.mark.parametrize(
    ("total", "message"),
    [
        (torch.zeros(1), r"shape \[1\] in one and \[4\] in the other"),
        (torch.zeros(4).double(), "dtype float64 in one"),
        (torch.ones(4), "other values in each"),
    ],
)
def test_buffers_of_one_name_must_be_alike(total, message, tmp_path):
    with pytest.raises(ValueError, match=f"share the buffer total, but it has {message}"):
        runtime.load_package(save("folder", tmp_path, programs(read={"total": total})))


def test_weights_with_one_checksum_are_not_taken_to_be_equal(tmp_path):
    # Whatever is followed by its own CRC-32 has the same one.
    texts = [text + zlib.crc32(text).to_bytes(4, "little") for text in (b"left", b"more")]
    assert zlib.crc32(texts[0]) == zlib.crc32(texts[1])
    for index, text in enumerate(texts):
        module = Function(
            lambda self, x: x + self.data, data=torch.tensor([*text], dtype=torch.uint8)
        )
        export(tmp_path / f"{index}.pt2", module, (torch.zeros(8, dtype=torch.uint8),))
    zeros = aten_mini.zeros(8, dtype=aten_mini.uint8)
    assert [bytes(m(zeros).tolist()) for m in runtime.load_package(tmp_path).values()] == texts


def test_errors_name_the_part(tmp_path):
    with pytest.raises(FileNotFoundError):
        runtime.load_package(tmp_path / "missing")
    with pytest.raises(ValueError, match=r"the folder has no \.pt2 file"):
        runtime.load_package(tmp_path)
    archive = save("archive", tmp_path, programs())
    with pytest.raises(ValueError, match=r"holds 3 programs\. Open it with load_package"):
        runtime.load(archive)
    torch.export.save(programs()["read"], tmp_path / "read.pt2")
    with pytest.raises(ValueError, match=r"read\.pt2: another file has a program named read"):
        runtime.load_package(tmp_path)
    (tmp_path / "read.pt2").write_bytes(b"")
    with pytest.raises(ValueError, match=r"read\.pt2: expected a file from torch\.export\.save"):
        runtime.load_package(tmp_path)


@measures_memory
@pytest.mark.parametrize("form", ["archive", "folder"])
def test_equal_weights_are_held_once_and_a_copy_costs_its_state(form, tmp_path):
    def forward(self, x):
        self.cache[: len(x)] += x
        return x @ self.weight

    module = Function(forward, weight=torch.randn(2048, 4096), cache=torch.zeros(1024, 2048))
    exported = {f"rows{n}": torch.export.export(module, (torch.ones(n, 2048),)) for n in (1, 8, 9)}
    script = """
        def run(package):
            for name, model in package.items():
                model(am.ones(int(name[4:]), 2048))
            return package

        package = run(am.runtime.load_package(path))
        first = mib()
        copies = [run(copy.copy(package)) for _ in range(4)]
        print(first - start, (mib() - first) / 4)
    """
    first, each = measure(script, save(form, tmp_path, exported))
    assert first < 1.3 * 32 + 8 and 8 <= each < 1.2 * 8
