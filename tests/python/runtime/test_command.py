"""The `aten-mini` command."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from exporting import export, graph_of, rewrite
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
    titles = [title.text for title in root.findall("{*}rect/{*}title")]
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


def test_a_model_without_a_plan(command, path):
    export(path, lambda self, x: x.nonzero(), (torch.ones(3),))
    assert "node by node" in command("inspect", path)
    assert "node by node" in command("bench", path, "--runs", 2)
    assert "no memory plan" in command("inspect", path, "--svg", "plan.svg", status=1)


def test_the_command_needs_neither_numpy_nor_pytorch(layer_file, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros((1, 4), np.float32))
    script = "import runpy, sys; sys.modules.update(numpy=None, torch=None); "
    script += "runpy.run_module('aten_mini', run_name='__main__')"
    words = ["run", layer_file, tmp_path / "x.npy", "-o", tmp_path / "y.npz"]
    subprocess.run([sys.executable, "-c", script, *words], check=True)
    assert np.load(tmp_path / "y.npz")["output"].shape == (1, 3)
