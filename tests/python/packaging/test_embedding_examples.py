"""The README's model from export to result, and on a cluster. A small BERT stands for it."""

import sys
from pathlib import Path

import pandas as pd
import pytest
import tiny_models
import torch
import transformers
from outside_project import run

EXAMPLES = Path(__file__).parents[3] / "examples"
TEXTS = [f"text {'number ' * (i % 7)}{i}" for i in range(120)]

pytestmark = pytest.mark.xdist_group("embedding")


class Embedder:
    def __init__(self, folder):
        torch.manual_seed(0)
        sizes = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 2}
        config = transformers.BertConfig(vocab_size=tiny_models.WORDS, num_hidden_layers=1, **sizes)
        self.model, self.tokenizer = (
            transformers.BertModel(config).eval(),
            tiny_models.make_tokenizer(),
        )
        self.tokenizer.pad_token = "<pad>"
        self.tokenizer.init_kwargs["model_input_names"] = [
            "input_ids",
            "token_type_ids",
            "attention_mask",
        ]
        self.tokenizer.model_input_names = self.tokenizer.init_kwargs["model_input_names"]
        # A folder with the model's name is found before the hub is asked.
        for part in (self.model, self.tokenizer):
            part.save_pretrained(folder / "sentence-transformers/all-MiniLM-L6-v2")
        run(sys.executable, EXAMPLES / "export_embedder.py", cwd=folder)
        self.folder, self.path = folder, folder / "embedder.pt2"

    @torch.no_grad()
    def __call__(self, text):
        hidden = self.model(torch.tensor([self.tokenizer.encode(text)])).last_hidden_state
        return torch.nn.functional.normalize(hidden.mean(1))[0]

    def check_table(self, folder):
        table = pd.read_parquet(folder)
        assert sorted(table["text"]) == sorted(TEXTS)
        for text, vector in zip(table["text"], table["vector"], strict=True):
            torch.testing.assert_close(torch.tensor(vector), self(text))


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    return Embedder(tmp_path_factory.mktemp("embedder"))


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    for part in range(12):
        pd.DataFrame({"text": TEXTS[part::12]}).to_parquet(tmp_path / f"texts/{part}.parquet")
    return tmp_path / "texts"


def test_the_readmes_model_runs_without_pytorch(embedder):
    script = "import sys; sys.modules['torch'] = None\n" + (EXAMPLES / "embed.py").read_text()
    lines = run(sys.executable, "-c", script, cwd=embedder.folder).splitlines()
    assert len(lines) == 2
    for number, _, text in (line.partition(" ") for line in lines):
        expected = embedder(text) @ embedder("The cat naps on a carpet.")
        assert float(number) == pytest.approx(expected.item(), abs=0.0051)


def test_the_dask_example_runs(embedder, texts, tmp_path):
    run(sys.executable, EXAMPLES / "embed_with_dask.py", embedder.path, texts, tmp_path / "vectors")
    embedder.check_table(tmp_path / "vectors")
    assert list(Path(f"{embedder.path}.cache").iterdir())


WATCHED = """
import os, signal, sys
from dask.distributed import Client, LocalCluster
import embed_with_dask
from aten_mini import _C, runtime

def logged(name, function):
    def call(*args):
        with open("log", "a") as log:
            print(name, os.getpid(), file=log)
        if name == "task" and open("log").read().count("task") >= 5:
            try:
                os.mkdir("killed")
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return function(*args)
    return call

if __name__ == "__main__":
    model = runtime.load(sys.argv[1], threads=1)
    with LocalCluster(n_workers=2, threads_per_worker=2, dashboard_address=None) as cluster:
        with Client(cluster):
            embed_with_dask.embed_table(model, "texts", "vectors")
else:  # each worker imports this file
    _C._load_model = logged("load", _C._load_model)
    embed_with_dask.open_tokenizer = logged("task", embed_with_dask.open_tokenizer)
"""


def test_each_worker_loads_once_and_one_may_be_killed(embedder, texts, tmp_path):
    (tmp_path / "watched.py").write_text(WATCHED)
    (tmp_path / "embed_with_dask.py").symlink_to(EXAMPLES / "embed_with_dask.py")
    run(sys.executable, "watched.py", embedder.path, cwd=tmp_path)
    embedder.check_table(tmp_path / "vectors")
    events = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
    loads, tasks = ([pid for kind, pid in events if kind == wanted] for wanted in ("load", "task"))
    assert (tmp_path / "killed").exists() and len(tasks) > 12
    assert len(loads) == len(set(loads)) and set(tasks) <= set(loads)
