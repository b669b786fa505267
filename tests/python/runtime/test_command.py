"""The `aten-mini` command."""

import functools
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from exporting import Function, export, graph_of, rewrite
from torch.export import Dim

from aten_mini._command import main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch, set_threads):
    """Runs in an empty folder. Gives the output or, if the status is to be 1, the message."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        returned = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert returned == status, err
        return err if status else out

    return run


@pytest.fixture(scope="module")
def pair_file(tmp_path_factory):
    def forward(self, x, counts):
        hidden = (x @ x.t()).softmax(0)
        return {"mixed": hidden @ x.exp(), "more": counts + 1}

    rows = {0: Dim("rows", max=100)}
    path = tmp_path_factory.mktemp("pair") / "pair.pt2"
    return export(path, forward, (torch.ones(3, 2), torch.arange(3)), None, [rows, rows])


def test_inspect_shows_ports_steps_and_totals(command, layer_file):
    text = command("inspect", layer_file)
    for part in [
        "input  float32[s",
        "from 0 to 64",
        "here [5, 4]",
        "float32[5, 3]",
        "60 B",
        "arena",
    ]:
        assert part in text
    assert command("inspect", layer_file, "--operators") == "aten::linear\naten::tanh\n"


@pytest.mark.parametrize("shape", ["x=40,2", "x=40x2", "x=[40, 2]", "counts=40"])
def test_inspect_plans_for_a_shape_that_the_inputs_share(command, pair_file, shape):
    described = json.loads(command("inspect", pair_file, "--json", "--shape", shape))
    assert described["inputs"][0]["sizes"][1] == {"text": "2", "min": 2, "max": 2}
    plan = described["plan"]
    assert plan["outputs"] == [
        {"dtype": "float32", "sizes": [40, 2]},
        {"dtype": "int64", "sizes": [40]},
    ]
    assert plan["flops"] == sum(step["flops"] for step in plan["steps"]) >= 2 * 2 * 40 * 40 * 2
    assert plan["arena_bytes"] >= plan["peak_live_bytes"] >= 40 * 40 * 4


def test_the_picture_has_every_block_and_keeps_names_as_text(command, pair_file, tmp_path):
    def rename(records):
        for node in graph_of(records)["nodes"]:
            node["name"] = "<script>&\x1b"

    path = rewrite(pair_file, tmp_path / "<b>.pt2", rename)
    plan = json.loads(command("inspect", path, "--svg", "plan.svg", "--json"))["plan"]
    root = ElementTree.parse(tmp_path / "plan.svg").getroot()
    titles = [title.text for title in root.findall("{*}rect/{*}title") if "steps" in title.text]
    assert len(titles) == len(plan["blocks"]) > 0
    assert all(title.startswith("<script>&\\x1b") for title in titles)
    assert "\x1b" not in command("inspect", path)


@pytest.mark.parametrize(
    "convert",
    [np.array, np.asfortranarray, lambda a: a.astype(">f4"), lambda a: a.astype(np.float64)],
)
def test_run_reads_and_writes_npy(command, layer, layer_file, convert):
    x = torch.randn(6, 4)
    np.save("x.npy", convert(x.numpy()))
    assert command("run", layer_file, "-o", "y.npy", "x.npy") == "output: float32[6, 3]\n"
    np.testing.assert_allclose(np.load("y.npy"), layer(x), atol=1e-6)


def test_run_takes_inputs_in_order_or_by_name(command, pair_file):
    x, counts = np.zeros((2, 2), np.float32), np.array([4, 9], np.int32)
    np.save("x.npy", x)
    np.save("counts.npy", counts)
    np.savez_compressed("named.npz", counts=counts, x=x, unused=x)
    np.savez("ordered.npz", x, counts)
    for words in (
        ["x.npy", "counts.npy"],
        ["counts=counts.npy", "x.npy"],
        ["named.npz"],
        ["ordered.npz"],
    ):
        command("run", pair_file, *words, "--output", "out.npz")
        results = {name: array.tolist() for name, array in np.load("out.npz").items()}
        assert results == {"mixed": [[1, 1], [1, 1]], "more": [5, 10]}
    printed = json.loads(command("run", pair_file, "named.npz", "--json"))["outputs"]
    assert printed[1] == {"name": "more", "dtype": "int64", "sizes": [2], "values": [5, 10]}
    assert "tensor([2, 2, 2])" in command("run", pair_file, "--random")


def test_mistakes_get_one_clear_message(command, pair_file, tmp_path):
    np.save("x.npy", np.zeros((2, 2), np.float32))
    np.save("halves.npy", np.full(2, 0.5))
    np.save("objects.npy", np.array([None]))
    np.savez("other.npz", y=np.zeros(1))
    (tmp_path / "short.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:-1])
    (tmp_path / "cut.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:30])
    (tmp_path / "cut.npz").write_bytes((tmp_path / "other.npz").read_bytes()[:-9])
    (tmp_path / "x.csv").write_text("1,2\n")
    for words, message in [
        ([], "give a .npy file for each input (x: float32["),
        (["x.npy"], "takes 2 inputs (x, counts), got 1"),
        (["y=x.npy"], "no input 'y'; it has x, counts"),
        (["x=x.npy", "x=x.npy"], "input x is given twice"),
        (["x.npy", "halves.npy"], "input counts must have dtype int64, got float64"),
        (["objects.npy"], "objects.npy: expected bool, uint8"),
        (["short.npy"], "short.npy: it is truncated"),
        (["cut.npy"], "cut.npy: its header is damaged"),
        (["cut.npz"], "cut.npz: the archive is truncated"),
        (["x.csv"], "x.csv: expected a .npy or .npz file"),
        (["missing.npy"], "No such file"),
        (["other.npz"], "must name the inputs x, counts, got y"),
        (["--random", "-o", "out.npy"], "2 outputs, so --output must end in .npz"),
        (["--random", "--shape", "x=101,2"], "at most 100, got 101"),
        (["--random", "--shape", "x=a"], "--shape takes an input's name and sizes"),
    ]:
        assert message in command("run", pair_file, *words, status=1)
    assert "x.csv: expected a file from torch.export.save" in command("inspect", "x.csv", status=1)


def test_bench_gives_percentiles_operators_and_a_trace(command, pair_file, tmp_path):
    words = ["bench", pair_file, "--runs", 8, "--threads", 1]
    result = json.loads(command(*words, "--json", "--trace", "trace.json"))
    latency = [result["latency_seconds"][name] for name in ("min", "p50", "p90", "p99", "max")]
    assert (result["runs"], result["threads"]) == (8, 1)
    assert latency[0] > 0 and latency == sorted(latency)

    steps = json.loads(command("inspect", pair_file, "--json"))["plan"]["steps"]
    assert sum(entry["steps"] for entry in result["operators"]) == len(steps)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events[1 : len(steps) + 1]] == [step["op"] for step in steps]
    assert "p99" in command(*words)


def test_a_model_in_regions(command, path, tmp_path):
    export(path, lambda self, x: (x.sin().cos() + x).nonzero(), (torch.ones(3),))
    assert "in regions: node nonzero calls aten::nonzero" in command("inspect", path)
    assert "aten::nonzero" in command("bench", path, "--runs", 2).partition("in regions")[0]
    command("inspect", path, "--svg", tmp_path / "plan.svg")
    assert "aten::sin" in (tmp_path / "plan.svg").read_text()


def test_the_command_needs_neither_numpy_nor_pytorch(layer_file, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros((1, 4), np.float32))
    script = "import runpy, sys; sys.modules.update(numpy=None, torch=None); "
    script += "runpy.run_module('aten_mini', run_name='__main__')"
    words = ["run", layer_file, tmp_path / "x.npy", "-o", tmp_path / "y.npz"]
    subprocess.run([sys.executable, "-c", script, *words], check=True)
    assert np.load(tmp_path / "y.npz")["output"].shape == (1, 3)


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    """Gives the file of a model that returns a copy of its input."""
    folder = tmp_path_factory.mktemp("echo")

    @functools.cache
    def make(dtype, rank=1):
        example, sizes = torch.ones([3] * rank, dtype=dtype), dict.fromkeys(range(rank), Dim.AUTO)
        path = folder / f"{dtype}{rank}.pt2"
        return export(path, lambda self, x: x.clone(), (example,), None, [sizes])

    return make


@pytest.mark.parametrize("order", "<>")
def test_every_numeric_dtype_is_read(command, echo, order):
    for code in "?" + np.typecodes["AllInteger"] + np.typecodes["AllFloat"]:
        values = np.array([0, 1, 100]).astype(np.dtype(code).newbyteorder(order))
        np.save("x.npy", values)
        command("run", echo(torch.float32), "x.npy", "-o", "y.npy")
        assert np.load("y.npy").tolist() == values.tolist(), code


@pytest.mark.parametrize(
    ("version", "header"),
    [
        (1, "{'descr': '<f4', 'fortran_order': False, 'shape': (2L,), }"),
        (2, "{'descr': 'float32', 'fortran_order': False, 'shape': (2,)}"),
        (3, "{'shape': (2,), 'descr': '=f', 'fortran_order': True}".ljust(9999)),
    ],
    ids=["python2", "named", "long"],
)
def test_headers_of_other_writers_are_read(command, echo, tmp_path, version, header):
    length = len(header).to_bytes(2 if version == 1 else 4, "little")
    start = b"\x93NUMPY" + bytes([version, 0]) + length + header.encode()
    (tmp_path / "x.npy").write_bytes(start + np.float32([3, 4]).tobytes())
    assert "[3., 4.]" in command("run", echo(torch.float32), "x.npy")


@pytest.mark.parametrize("shape", [(700, 400), (2, 300_000), (300_000, 2), (0, 3)])
def test_arrays_of_many_blocks_keep_their_order(command, echo, shape):
    values = np.arange(np.prod(shape), dtype=np.uint32).reshape(shape)
    for stored in (values, np.asfortranarray(values)):
        np.savez("x.npz", x=stored)
        command("run", echo(torch.int64, 2), "x.npz", "-o", "y.npz")
        np.testing.assert_array_equal(np.load("y.npz")["output"], values)


@pytest.mark.parametrize(
    ("stored", "kept", "lost", "dtype"),
    [
        ("f8", [0.5, np.nan, -np.inf], [0.1, 1e300, 1e-300], torch.float32),
        ("i8", [2**53, -(2**63)], [2**53 + 1, 2**63 - 1], torch.float64),
        ("u8", [2**63, 1], [2**64 - 1], torch.float64),
        ("u8", [2**63 - 1], [2**63], torch.int64),
        ("f8", [-(2.0**63), 3], [2.0**63, np.nan, 0.5], torch.int64),
        ("u4", [2**32 - 1], [], torch.int64),
        ("i1", [127], [-1], torch.uint8),
        ("i8", [0, 1], [2], torch.bool),
        ("c8", [2], [2 + 1j], torch.float32),
        ("g", [0.1, np.nan], [np.longdouble(1) / 3], torch.float64),
    ],
)
def test_no_conversion_changes_a_value(command, echo, stored, kept, lost, dtype):
    np.save("x.npy", np.array(kept, stored))
    command("run", echo(dtype), "x.npy", "-o", "y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), np.load("x.npy"))
    for value in lost:
        np.save("x.npy", np.array([value], stored))
        assert "cannot hold exactly" in command("run", echo(dtype), "x.npy", status=1), value


def test_a_number_serves_for_a_0_dim_input(command, echo):
    for dtype, taken, refused in [
        (torch.float32, {"-1e-3": np.float32(-1e-3), "2": 2, "-inf": -np.inf}, ["1e39", "1e-50"]),
        (torch.float32, {str(2**70): 2.0**70}, ["16777217"]),
        (torch.int64, {"1e3": 1000, str(2**63 - 1): 2**63 - 1}, ["0.5", "nan", str(2**63)]),
        (torch.bool, {"True": True, "0": False}, ["2"]),
    ]:
        for word, expected in taken.items():
            command("run", echo(dtype, 0), word, "-o", "y.npy")
            assert np.load("y.npy") == expected
        for word in refused:
            assert "input x must fit" in command("run", echo(dtype, 0), word, status=1)


def test_only_the_members_that_are_needed_are_read(command, echo, tmp_path):
    x, others = (
        np.float32([3, 4]),
        {"labels": ["cat"], "seed": {1: 2}, "bad": np.full(9000, 7, "u1")},
    )
    for words, arguments, names in [
        (["x.npz"], [x], {}),
        (["x.npz"], [], {"x": x}),
        (["x=x.npz"], [], {"x": x}),
    ]:
        np.savez("x.npz", *arguments, **names, **others)
        archive = tmp_path / "x.npz"
        archive.write_bytes(archive.read_bytes().replace(b"\7" * 99, b"\6" * 99))
        assert "[3., 4.]" in command("run", echo(torch.float32), *words)
    archive.write_bytes(archive.read_bytes().replace(x.tobytes(), (-x).tobytes()))
    assert "damaged" in command("run", echo(torch.float32), "x.npz", status=1)


def test_paths_are_checked_before_the_model_is_loaded(command, tmp_path):
    for name in ("model.pt2", "x.npy"):
        (tmp_path / name).write_text("kept")
    (tmp_path / "link.npy").symlink_to("x.npy")
    (tmp_path / "folder.npy").mkdir()
    before = set(tmp_path.iterdir())
    for words, message in [
        (["run", "x=x.npy", "-o", "link.npy"], "reads that file"),
        (["inspect", "--svg", "./model.pt2"], "reads that file"),
        (["run", "-o", "folder.npy"], "Is a directory"),
        (["bench", "--trace", "missing/t.json"], "cannot write missing/t.json: No such file"),
        (["bench", "--trace", "t", "--svg", "t"], "two outputs"),
    ]:
        assert message in command(words[0], "model.pt2", *words[1:], status=1)
    assert set(tmp_path.iterdir()) == before
    assert (tmp_path / "x.npy").read_text() == "kept"


def in_a_process(*words, before="pass", after="", **options):
    script = f"import os, resource, sys; from aten_mini._command import main; {before}\n"
    script += f"status = main(sys.argv[1:])\n{after}\nsys.exit(status)"
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    command = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=environment, **options)


def test_an_output_is_replaced_whole_or_not_at_all(echo, tmp_path):
    target = tmp_path / "target.npy"
    target.write_text("earlier")
    target.chmod(0o640)
    (tmp_path / "y.npy").symlink_to(target)
    words = ["run", echo(torch.float32), "--random", "--shape", "9000", "-o", tmp_path / "y.npy"]
    done = in_a_process(*words, before="resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert (target.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)
    assert in_a_process(*words).returncode == 0
    assert (np.load(target).shape, target.stat().st_mode & 0o777) == ((9000,), 0o640)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: os.close(1),
        lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1),
        lambda: os.dup2(os.pipe()[1], 1),
    ],
    ids=["closed", "full", "unread"],
)
def test_an_output_that_takes_nothing_is_one_message(echo, spoil):
    model = echo(torch.float32)
    for words in (
        ["inspect", model],
        ["run", model, "--random", "--json", "--shape", "9999"],
        ["-h"],
    ):
        done = in_a_process(*words, preexec_fn=spoil)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it holds freed memory back")
def test_each_array_is_in_memory_once(echo, tmp_path):
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"

    def mebibytes(rows):
        np.savez(tmp_path / "x.npz", x=np.ones((rows, 1024), ">f8", order="F"))
        words = ["run", echo(torch.float32, 2), tmp_path / "x.npz", "-o", tmp_path / "y.npz"]
        return int(in_a_process(*words, after=peak).stdout.split()[-1]) >> 10

    assert mebibytes(16384) - mebibytes(2) < 2.5 * 64


def test_bench_starts_each_run_from_the_same_state(command, path):
    def forward(self, position):
        picked = self.table[self.position] + self.table[position]
        self.position.add_(1)
        position.add_(1)
        return picked

    one = torch.ones(1, dtype=torch.int64)
    export(path, Function(forward, table=torch.ones(2), position=one), (one,))
    assert json.loads(command("bench", path, "--runs", 9, "--json"))["runs"] == 9
