"""What `inspect`, `describe` and `profile` tell before a model is deployed."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from exporting import Function, export, graph_of, rewrite
from measuring import measure, measures_memory
from test_command import command, in_a_process  # noqa: F401
from torch import nn

import aten_mini as am
from aten_mini import runtime

# ruff: noqa: F811


class Decoder(nn.Module):
    def __init__(self, width, layers):
        super().__init__()
        self.table = nn.Embedding(8000, width)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(layers))
        self.register_buffer("cache", torch.zeros(4096, width))

    def forward(self, ids):
        hidden = self.table(ids)
        for layer in self.layers:
            hidden = hidden + layer(hidden).relu()
        self.cache.add_(hidden[:1])
        return nn.functional.linear(hidden, self.table.weight).argmax(-1)


def plan_of(command, path, *words):
    return json.loads(command("inspect", path, "--json", *words))["plan"]


@measures_memory
@pytest.mark.parametrize("precision", [None, "bfloat16", "int4"])
def test_the_total_is_what_a_process_holds(precision, path):
    export(path, Decoder(1024, 12), (torch.arange(256),))
    script = f"""
    model = load(path, precision={precision!r})
    for _ in range(3):
        model(am.arange(256))
    print(mib() - start, model.describe().total_bytes / 2**20)
    """
    measured, told = measure(script, path)
    assert told == pytest.approx(measured, rel=0.1)


@pytest.mark.parametrize("words", [(), ("--precision", "int8")])
def test_a_model_on_meta_is_described_like_the_real_one(words, command, path, tmp_path):
    export(path, Decoder(256, 2), (torch.arange(9),))
    with torch.device("meta"):
        hollow = export(tmp_path / "hollow.pt2", Decoder(256, 2), (torch.arange(9),))
    assert hollow.stat().st_size < 100_000
    real, told = plan_of(command, path, *words), plan_of(command, hollow, *words)
    assert told["state_bytes"] == 4096 * 256 * 4
    for key in ("steps", "weight_bytes", "held_bytes", "arena_bytes", "total_bytes"):
        assert told[key] == real[key]
    with pytest.raises((ValueError, NotImplementedError), match=r"(?i)meta"):
        runtime.load(hollow)


def test_operators_that_we_lack_are_marked(command, path, tmp_path):
    def replace(records):
        graph_of(records)["nodes"][1]["target"] = "torch.ops.theirs.magic.default"

    module = nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, 2))
    strange = rewrite(export(path, module, (torch.ones(3, 4),)), tmp_path / "strange.pt2", replace)
    text = command("inspect", strange)
    assert "theirs::magic (missing)" in text and "float32[3, 2]" in text
    assert plan_of(command, strange)["missing"] == ["theirs::magic"]
    assert "theirs::magic" in command("run", strange, "--random", status=1)


def test_a_long_plan_is_drawn_in_rows_with_labels(command, path):
    def forward(self, x):
        self.runs += 1
        for _ in range(250):
            x = x.flip(0)
        return x

    export(path, Function(forward, runs=torch.zeros(999)), (torch.ones(9, 9),))
    command("inspect", path, "--svg", "plan.svg")
    texts = [text.text for text in ElementTree.parse("plan.svg").findall(".//{*}text")]
    assert texts.count("step") == 3 and "state 3.9 KiB" in texts
    assert sum(text.startswith("flip") for text in texts) >= 249


def test_profile_gives_benchs_table_and_changes_nothing(command, path):
    def forward(self, x, log):
        log += self.total.add_(1)
        return (x @ x).cumsum(0)

    x, log = np.ones((200, 200), np.float32), np.zeros(2, np.float32)
    export(path, Function(forward, total=torch.zeros(2)), (torch.tensor(x), torch.tensor(log)))
    model = runtime.load(path)
    rows = model.profile(x, log=log)
    assert [row.seconds for row in rows] == sorted((row.seconds for row in rows), reverse=True)
    printed = json.loads(command("bench", path, "--runs", 1, "--json"))["operators"]
    assert {(r.op, r.steps, r.flops) for r in rows} == {
        (r["op"], r["steps"], r["flops"]) for r in printed
    }
    assert max(row.flops for row in rows) == 2 * 200**3
    assert not log.any() and not model.state()["total"].any()


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_activity_tells_the_peak(device):
    before = am.empty(1000, device=device)
    with am.Activity() as outer:
        x = before.neg()
        for _ in range(5):
            x = (x * x)[:]
        del before
        with am.Activity() as inner:
            del x
            am.empty(10, device=device).resize_(100)
    assert (outer.peak_bytes, inner.peak_bytes) == (8000, 440)


def test_only_a_slow_load_shows_progress(layer_file):
    assert in_a_process("inspect", layer_file).stderr == ""
    slow = "import time; from aten_mini import _C; load = _C._load_model; "
    slow += "_C._load_model = lambda *args: (load(*args), time.sleep(1.5))[0]"
    done = in_a_process("run", layer_file, "--random", "--json", before=slow)
    assert re.match(r"loading \[#* *\] +\d+%, \d s\n", done.stderr) and json.loads(done.stdout)
