"""From a model of transformers to a stream of text."""

import collections
import json
import re
import shlex
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import pytest
import tiny_models
import torch
import transformers
from outside_project import run
from transformers.exporters import DynamoConfig, DynamoExporter

import aten_mini
from aten_mini._command import main
from aten_mini.integrations import transformers as integration
from aten_mini.integrations.transformers._sampling import Sampler

pytestmark = pytest.mark.xdist_group("generation")

Made = collections.namedtuple("Made", "model tokenizer folder ours")
LENGTH = 40


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    known = {}

    def make(kind):
        if kind not in known:
            model, tokenizer = tiny_models.make(kind)
            folder = tmp_path_factory.mktemp(kind)
            integration.export(model, folder, max_length=LENGTH, tokenizer=tokenizer)
            known[kind] = Made(model, tokenizer, folder, integration.load(folder))
        return known[kind]

    return make


def finished(stream):
    return "".join(stream), stream.tokens


@pytest.mark.parametrize("kind", ["llama", "gemma2", "gpt2", "t5"])
def test_greedy_tokens_are_those_of_transformers(kind, made):
    model, tokenizer, _, ours = made(kind)
    for prompt in ("A longer prompt, né 1", "x", "Two"):
        ids = torch.tensor([tokenizer.encode(prompt)])
        expected = model.generate(ids, max_new_tokens=15, do_sample=False)[0].tolist()
        expected = expected[1 if kind == "t5" else ids.shape[1] :]
        text, tokens = finished(ours.generate(prompt, max_new_tokens=15))
        assert tokens == expected and len(set(tokens)) > 1
        whole = tokenizer.decode(expected, skip_special_tokens=True)
        assert text == whole
        assert finished(ours.generate(ids, max_new_tokens=15))[1] == expected


@pytest.mark.parametrize(
    ("prompt", "new", "pieces"),
    [
        ("a\ufffd".encode(), b"bc", ["b", "c"]),
        (b"a\xc3", b"\xa9\xe2\x82\xacb", ["\xe9", "\u20ac", "b"]),
        (b"a", b"b\xe2\x82", ["b", "\ufffd"]),
    ],
)
def test_a_stream_has_just_the_new_text(prompt, new, pieces):
    class Bytes:
        def decode(self, tokens):
            return bytes(tokens).decode(errors="replace")

    tokens = (token for token in new)
    assert list(integration.Stream(Bytes(), list(prompt), tokens, set())) == pieces


@pytest.mark.parametrize("prompt", [None, ["a", "b"], [{"role": "user"}], [-1], [[1], [2]], [1.5]])
def test_a_prompt_is_a_text_or_tokens(prompt, made):
    with pytest.raises(TypeError, match="prompt must be"):
        made("llama").ours.generate(prompt)


def test_a_model_that_cannot_be_exported_leaves_nothing(tmp_path):
    tokenizer = tiny_models.make_tokenizer()
    config = transformers.MptConfig(d_model=16, n_heads=2, n_layers=1, vocab_size=len(tokenizer))
    model = transformers.MptForCausalLM(config).eval()
    with pytest.raises(NotImplementedError, match="cannot export MptForCausalLM with a cache"):
        integration.export(model, tmp_path / "package", max_length=16, tokenizer=tokenizer)
    with pytest.raises(TypeError, match="MptModel is no model that generates text"):
        integration.export(model.transformer, tmp_path / "package", tokenizer=tokenizer)
    assert not any(tmp_path.iterdir())


def chirp(count):
    return (torch.arange(count) / 90).square().sin() / 3


def test_speech_goes_from_samples_to_text(made, tmp_path, capsys):
    model, processor, folder, ours = made("whisper")
    samples = (chirp(11000) * 32768).short()
    features = processor.feature_extractor((samples / 32768).numpy(), sampling_rate=16000)
    expected = model.generate(torch.tensor(features.input_features), max_new_tokens=12)[0].tolist()
    text, tokens = finished(ours.generate((samples / 32768).numpy(), max_new_tokens=12))
    assert tokens == expected and len(set(tokens)) > 1
    with pytest.raises(ValueError, match="up to 1 seconds of audio, got 1.5"):  # noqa: RUF043
        ours.generate(chirp(24000))
    with pytest.raises(TypeError, match="one channel of audio at 16000 Hz"):
        ours.generate(samples)

    for rate, status in [(16000, 0), (44100, 1)]:
        with wave.open(str(tmp_path / "speech.wav"), "wb") as file:
            file.setparams((2, 2, rate, 0, "NONE", ""))
            file.writeframes(samples.repeat_interleave(2).numpy().tobytes())
        assert main(["generate", str(folder), str(tmp_path / "speech.wav"), "-n12"]) == status
    _, err = capsys.readouterr()
    assert err.startswith("12 tokens") and "at 16000 Hz, got 16 bits at 44100 Hz" in err and text


def test_it_ends_at_a_stop_token_or_a_full_cache(made):
    _, tokenizer, _, ours = made("llama")
    _, tokens = finished(ours.generate("Stop", max_new_tokens=10))
    for stop in (tokens[4], tokenizer.convert_ids_to_tokens(tokens[4])):
        stream = ours.generate("Stop", stop_tokens=[stop])
        assert finished(stream)[1] == tokens[: tokens.index(tokens[4]) + 1]
    stream = ours.generate("Stop" * 8)
    with pytest.raises(RuntimeError, match=f"the cache is full: it holds {LENGTH} tokens"):
        finished(stream)
    assert len(stream.tokens) == LENGTH - 31
    with pytest.raises(ValueError, match=f"the prompt has 50 tokens, and the cache holds {LENGTH}"):
        ours.generate("x" * 50)
    assert finished(ours.generate("Stop", max_new_tokens=10))[1] == tokens


def test_streams_that_take_turns_do_not_meet(made):
    ours = made("llama").ours
    alone = [finished(ours.generate(prompt, max_new_tokens=20))[1] for prompt in ("One", "Another")]
    streams = [ours.generate(prompt, max_new_tokens=20) for prompt in ("One", "Another")]
    for _ in range(20):
        for stream in streams:
            next(stream, None)
    assert [stream.tokens for stream in streams] == alone


def test_a_chat_prompt_goes_through_the_template(made):
    ours = made("llama").ours
    chat = finished(ours.generate("Hi", chat=True, max_new_tokens=8))
    assert chat == finished(ours.generate("<start>Hi<end><start>", max_new_tokens=8))


def test_a_seed_repeats_what_is_sampled(made):
    def sample(seed):
        return finished(made("llama").ours.generate("S", top_p=0.9, seed=seed, max_new_tokens=20))

    assert sample(1) == sample(1) != sample(2)


@pytest.mark.parametrize(
    ("temperature", "top_k", "top_p", "weights"),
    [
        (1, None, None, [1, 4, 2, 3]),
        (0.5, None, None, [1, 16, 4, 9]),
        (None, 2, None, [0, 4, 0, 3]),
        (1, 99, 0.75, [0, 4, 2, 3]),
        (1, None, 0.01, [0, 1, 0, 0]),
        (1e-300, None, None, [0, 1, 0, 0]),
        (0, 3, 0.9, [0, 1, 0, 0]),
    ],
)
def test_the_distribution_that_is_sampled(temperature, top_k, top_p, weights):
    sampler, logits = Sampler(temperature, top_k, top_p, 0), aten_mini.tensor([1.0, 4, 2, 3]).log()
    counts = collections.Counter(sampler(logits) for _ in range(4000))
    assert set(counts) == {token for token, weight in enumerate(weights) if weight}
    shares = [counts[token] / 4000 for token in range(4)]
    assert shares == pytest.approx([weight / sum(weights) for weight in weights], abs=0.03)


@pytest.mark.parametrize(
    "settings",
    [{"temperature": -1}, {"top_k": 0}, {"top_p": 0}, {"max_new_tokens": -1}, {"language": "en"}],
)
def test_a_bad_setting_is_refused_at_once(settings, made):
    with pytest.raises(ValueError, match=next(iter(settings))):
        made("llama").ours.generate("x", **settings)


def test_the_command_streams_without_pytorch(made):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None); "
        "from aten_mini._command import main; sys.exit(main())"
    )
    words = ["generate", made("gpt2").folder, "Go", "-n", "9", "--top-k", "3", "--seed", "1"]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert re.fullmatch(r"9 tokens, the first after \S+ s; [\d.]+ tokens a second\n", done.stderr)
    text, _ = finished(made("gpt2").ours.generate("Go", max_new_tokens=9, top_k=3, seed=1))
    assert [c for c in done.stdout if c.isupper()] == [c for c in text if c.isupper()]


def test_the_manuals_page(tmp_path):
    for part in tiny_models.make("llama"):
        part.save_pretrained(tmp_path / "tiny")
    page = (Path(__file__).parents[3] / "docs/generation.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    code = code.replace("HuggingFaceTB/SmolLM2-135M-Instruct", "tiny")
    assert run(sys.executable, "-c", code, cwd=tmp_path)
    words = shlex.split(re.search(r"^aten-mini (.*)", page, re.MULTILINE)[1])
    assert run(sys.executable, "-m", "aten_mini", *words, cwd=tmp_path)


def test_export_by_name_replaces_only_a_package(tmp_path):
    model, tokenizer = tiny_models.make("gpt2")
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    with pytest.raises(FileExistsError, match="has other files in it"):
        integration.export(tmp_path / "model", tmp_path / "model")
    with pytest.raises(ValueError, match="at most 64, which is the model's limit"):
        integration.export(tmp_path / "model", tmp_path / "package", max_length=65)
    for length in (None, 16):
        folder = integration.export(
            str(tmp_path / "model"), tmp_path / "package", max_length=length
        )
        assert json.loads((folder / "generation.json").read_text())["cache_length"] == (
            length or 64
        )
    assert len(finished(integration.generate(folder, "x", max_new_tokens=3))[1]) == 3


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("generation.json", None, "is no folder with a generation.json"),
        ("generation.json", '{"version": 2}', "must have version 1, got 2"),
        ("generation.json", "[1", "generation.json.*Export the model again"),
        ("tokenizer.json", "{}", "tokenizer.json.*Export the model again"),
        ("encoder.pt2", None, "lacks encoder.pt2"),
    ],
)
def test_a_damaged_package_is_named(file, text, message, made, tmp_path):
    folder = shutil.copytree(made("t5").folder, tmp_path / "package")
    (folder / file).unlink() if text is None else (folder / file).write_text(text)
    with pytest.raises(ValueError, match=message):
        integration.load(folder)


def test_the_folder_that_transformers_exporter_writes(tmp_path):
    model, _ = tiny_models.make("llama")
    ids = torch.tensor([[3, 1, 4, 1, 5]])
    sample = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    exported = DynamoExporter().export_for_generation(model, sample, DynamoConfig(dynamic=True))
    exported.save_pretrained(tmp_path)
    package = aten_mini.runtime.load_package(tmp_path)
    assert list(package) == ["decode", "prefill"]
    tokens = [2, 7, 1]
    result = package["prefill"](
        input_ids=aten_mini.tensor([tokens]), position_ids=aten_mini.arange(3)[None]
    )
    for position in range(3, 10):
        tokens.append(int(result.logits[0, -1].argmax()))
        step = {"input_ids": [tokens[-1:]], "position_ids": [[position]]}
        result = package["decode"](
            **{k: aten_mini.tensor(v) for k, v in step.items()}, cache=result.cache
        )
    assert tokens == model.generate(torch.tensor([tokens[:3]]), max_new_tokens=7)[0].tolist()
