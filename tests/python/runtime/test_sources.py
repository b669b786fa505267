"""Models from bytes and file objects, and what a worker makes of their pickles."""

import io
import pickle
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from exporting import assert_close, rewrite

from aten_mini import _C, runtime
from aten_mini.runtime import _received, _source


@pytest.fixture(autouse=True)
def no_temporary_files(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))


@pytest.fixture
def loads(monkeypatch):
    """The calls that read a file, from an empty store of received models on."""
    calls = []
    monkeypatch.setattr(_received, "_kept", {})
    for name in ("_load_model", "_load_package"):
        load = getattr(_C, name)
        monkeypatch.setattr(_C, name, lambda *args, load=load: calls.append(1) or load(*args))
    return calls


@pytest.mark.parametrize("form", [bytes, bytearray, memoryview, io.BytesIO])
@pytest.mark.parametrize("mmap", [False, True])
def test_bytes_in_any_form(form, mmap, layer, layer_file):
    x, data = torch.randn(2, 4), bytearray(layer_file.read_bytes())
    model = runtime.load(form(data), mmap=mmap)
    package = runtime.load_package(form(data))
    data[:] = bytes(len(data))
    for loaded in (model, package["model"]):
        assert_close(loaded(x), layer(x))
        assert_close(pickle.loads(pickle.dumps(loaded))(x), layer(x))


def test_a_file_object_is_read_from_where_it_stands(layer, layer_file, tmp_path):
    x, stream = torch.randn(2, 4), io.BytesIO(b"head" + layer_file.read_bytes())
    stream.seek(4)
    assert_close(runtime.load(stream)(x), layer(x))
    with pytest.raises(ValueError, match=r"seek\(0\)"):
        runtime.load(stream)
    with zipfile.ZipFile(tmp_path / "outer.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        outer.write(layer_file, "inner.pt2")
    with zipfile.ZipFile(tmp_path / "outer.zip") as outer, outer.open("inner.pt2") as member:
        assert_close(runtime.load(member)(x), layer(x))


def test_a_path_may_be_bytes_or_named(layer_file):
    assert runtime.load(bytes(layer_file)).inputs == runtime.load(path=layer_file).inputs
    with layer_file.open() as text, pytest.raises(TypeError, match='"rb"'):
        runtime.load(text)
    for args, kwargs in [((), {}), ((3,), {}), ((layer_file,), {"path": layer_file})]:
        with pytest.raises(TypeError, match="a path"):
            runtime.load(*args, **kwargs)


@pytest.mark.parametrize("load", [runtime.load, runtime.load_package])
def test_what_a_desktop_tool_made_of_a_file_is_named(load, layer_file, path, tmp_path):
    rewrite(layer_file, path, compression=zipfile.ZIP_DEFLATED)
    for source in (path, path.read_bytes()):
        with pytest.raises(ValueError, match="compress"):
            load(source)
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "unpacked")
    for folder in ("unpacked/top", "unpacked"):
        with pytest.raises(ValueError, match="unpacked\\. Use the"):
            load(tmp_path / folder)
    with pytest.raises(ValueError, match="<bytes>"):
        load(layer_file.read_bytes()[:-30])


def test_extra_files(layer, layer_file, path):
    files = {"labels.txt": "käse\n", "more/empty": ""}
    torch.export.save(torch.export.export(layer, (torch.ones(1, 4),)), path, extra_files=files)
    for load in (runtime.load, runtime.load_package):
        assert load(path).extra_files == {name: text.encode() for name, text in files.items()}
    assert runtime.load(layer_file).extra_files == {}


@pytest.mark.parametrize("largest_embedded", [0, 1 << 30])
@pytest.mark.parametrize("load", [runtime.load, lambda path: runtime.load_package(path)["model"]])
def test_a_model_that_comes_with_each_task_is_loaded_once(
    load, largest_embedded, counter_file, loads, monkeypatch
):
    monkeypatch.setattr(_source, "LARGEST_EMBEDDED", largest_embedded)
    model, tasks = load(counter_file), []
    for _ in range(8):
        model(torch.ones(2))
        tasks.append(pickle.dumps(model))
    loads.clear()
    with ThreadPoolExecutor(4) as pool:
        copies = list(pool.map(pickle.loads, tasks))
    assert len(loads) == 1
    assert [copy(torch.full((2,), 10.0))[0].item() for copy in copies] == [*range(11, 19)]


def test_only_the_latest_few_are_kept_and_options_tell_them_apart(counter_file, loads):
    tasks = [pickle.dumps(runtime.load(counter_file, max_plans=n + 1)) for n in range(5)]
    loads.clear()
    for index in (0, 1, 2, 3, 0, 4, 0, 1):
        pickle.loads(tasks[index])
    assert (len(loads), len(_received._kept)) == (6, 4)
