"""Scripts that were written for PyTorch give its results with only the import changed."""

import re
import sys
from pathlib import Path

import pytest
import torch
from transformers import GPT2Config, GPT2LMHeadModel

import aten_mini

SCRIPTS = Path(__file__).with_name("written_for_pytorch")


def results_of(name, library):
    source = (SCRIPTS / f"{name}.py").read_text(encoding="utf-8")
    if library is aten_mini:
        source = re.sub(r"(?m)^import torch$", "import aten_mini as torch", source)
        source = re.sub(r"(?m)^import torch\.", "import aten_mini.", source)
    names = {}
    exec(compile(source, name, "exec"), names)
    assert names["torch"] is library
    return {
        key: torch.from_dlpack(value) if isinstance(value, library.Tensor) else value
        for key, value in names["results"].items()
    }


@pytest.mark.parametrize("name", ["kmeans", "pca", "log_mel", "detector"])
def test_the_same_results(name):
    ours, theirs = results_of(name, aten_mini), results_of(name, torch)
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)


def test_gpt2_with_top_p_sampling(tmp_path, monkeypatch):
    """The random streams differ, so PyTorch is given the tokens that aten_mini drew."""
    torch.manual_seed(0)
    sizes = {"n_embd": 48, "n_layer": 2, "n_head": 3, "vocab_size": 200, "initializer_range": 0.2}
    config = GPT2Config(**sizes, bos_token_id=0, eos_token_id=0)
    torch.save(GPT2LMHeadModel(config).state_dict(), tmp_path / "model.bin")
    monkeypatch.setattr(sys, "argv", ["", tmp_path / "model.bin", 3, 0.9, 5, 17, 40])
    ours = results_of("gpt2", aten_mini)
    drawn = torch.tensor(ours["tokens"][3:])
    replayed = iter(drawn[:, None])
    monkeypatch.setattr(torch, "multinomial", lambda *_, **__: next(replayed))
    theirs = results_of("gpt2", torch)
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-5)
    assert theirs["distributions"].gather(1, drawn[:, None]).min() > 0
    assert (theirs["distributions"].argmax(1) != drawn).any()
