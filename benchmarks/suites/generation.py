"""SmolLM2-135M on two threads in each precision, beside llama.cpp. It downloads the model once.

llama.cpp keeps its cache in float16, and its better time with and without flash attention counts.
"""

import itertools
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any, NamedTuple

import llama_peer
import numpy as np
from exported import cached
from harness import OURS, Row, Settings, Statement, Table, Unavailable, WrongResult, time_in_turns
from llama_peer import LLAMA_CPP

import aten_mini
from aten_mini.integrations import transformers as integration

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
THREADS = 2
LENGTH = 2048
PASTS = (128, 1024)
PROMPT_LIMIT, GROWING_LIMIT, DIVERGENCE_LIMIT = 0.8, 1.25, 1.25
JUDGED_TOKENS = 1024


class Precision(NamedTuple):
    name: str | None
    peer: str
    token_limit: float
    memory_limit: float
    tolerance: float
    """For the two libraries' logits, as a share of the largest."""


FLOAT32 = Precision(None, "F32", 1.0, 1.0, 0.02)
LOWER = (
    Precision("bfloat16", "BF16", 0.9, 0.55, 0.05),
    Precision("int8", "Q8_0", 0.8, 0.32, 0.2),
    Precision("int4", "Q4_0", 0.8, 0.2, 0.7),
)

_COUNT = 16
_TOKENS = "[decode(text[at : at + 1], at) for at in places][-1]"
_RESIDENT = """
import sys, aten_mini as am
def resident():
    return int(open("/proc/self/status").read().split("VmRSS:")[1].split()[0]) * 1024
before = resident()
model = am.runtime.load_package(sys.argv[1], precision=sys.argv[2] or None)["decoder"]
model(am.tensor([[1]]), am.tensor(0))
print(resident() - before - sum(x.nbytes for x in model.state().values()))
"""


def _export_with_growing_cache(model: Any, path: Path) -> None:
    import torch
    from transformers import DynamicCache

    class Decoder(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, token: Any, *past: Any) -> Any:
            cache = DynamicCache()
            for index in range(len(past) // 2):
                cache.update(past[2 * index], past[2 * index + 1], index)
            logits = self.model(token, cache=cache, use_cache=True).logits[0, -1]
            return logits, *(part for layer in cache.layers for part in (layer.keys, layer.values))

    config = model.config
    shape = (1, config.num_key_value_heads, 5, config.head_dim)
    past = [torch.zeros(shape) for _ in range(2 * config.num_hidden_layers)]
    sizes = (None, ({2: torch.export.Dim.DYNAMIC},) * len(past))
    program = torch.export.export(Decoder(), (torch.tensor([[1]]), *past), dynamic_shapes=sizes)
    torch.export.save(program, path)


def _files(folder: Path) -> tuple[Path, Path, Path]:
    """A package, a program whose cache grows, and a GGUF file."""
    import torch
    import transformers

    def load() -> Any:
        return transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)

    return (
        cached(folder / "smollm2", lambda path: integration.export(NAME, path, max_length=LENGTH)),
        cached(folder / "smollm2_growing.pt2", lambda p: _export_with_growing_cache(load(), p)),
        cached(folder / "smollm2.gguf", lambda path: llama_peer.write_gguf(load(), path)),
    )


def _seconds_to_read(nbytes: int, turns: int) -> float:
    """The memory's limit: a plain sum of that many bytes."""
    data = Statement("data.sum()", {"data": aten_mini.ones(nbytes // 4)})
    return time_in_turns({OURS: data}, turns, threaded=True)[OURS]


class _Contest:
    def __init__(self, settings: Settings, precision: Precision) -> None:
        self.package, self.growing, floats = _files(settings.build_dir / "models")
        gguf = floats
        if precision.name:
            gguf = floats.with_stem(f"smollm2_{precision.peer}")
            cached(gguf, lambda path: llama_peer.quantize(floats, path, precision.peer))
        self.precision = precision
        self.turns = settings.turns
        self.static = aten_mini.runtime.load_package(self.package, precision=precision.name)[
            "decoder"
        ]
        self.weight_bytes = gguf.stat().st_size
        self.text = np.random.default_rng(0).integers(100, 20000, LENGTH).tolist()
        self.decoders = {
            OURS: lambda ids, at: self.static(aten_mini.tensor([ids]), aten_mini.tensor(at)),
            LLAMA_CPP: llama_peer.Decoder(gguf, LENGTH, THREADS, flash_attention=False),
            "flash": llama_peer.Decoder(gguf, LENGTH, THREADS, flash_attention=True),
        }

    def _race(self, text: str, **names: Any) -> dict[str, float]:
        statements = {
            library: Statement(text, {"decode": decode, "text": self.text, **names})
            for library, decode in self.decoders.items()
        }
        ours, *theirs = (np.array(statement.evaluate()) for statement in statements.values())
        bound = self.precision.tolerance * np.abs(ours).max()
        if any(np.abs(ours - logits).max() > bound for logits in theirs):
            raise WrongResult(text)
        seconds = time_in_turns(statements, self.turns, threaded=True)
        return {OURS: seconds[OURS], LLAMA_CPP: min(seconds[LLAMA_CPP], seconds["flash"])}

    def prompt(self) -> Row:
        lengths = (121, 134, 126, 131)
        seconds = self._race("[decode(text[:n], 0) for n in lengths][-1]", lengths=lengths)
        each = {library: total / len(lengths) for library, total in seconds.items()}
        return Row("a prompt of about 128 tokens, at a new length", each, PROMPT_LIMIT)

    def _cache(self, past: int) -> list[Any]:
        state = self.static.state()
        names = itertools.product(range(len(state) // 2), ("keys", "values"))
        return [state[f"{part}_{index}"][:, :, :past].clone() for index, part in names]

    def token(self, past: int) -> Row:
        for decode in self.decoders.values():
            for start in range(0, past, 128):
                decode(self.text[start : start + 128], start)
        seconds = self._race(_TOKENS, places=range(past, past + _COUNT))
        nbytes = self.weight_bytes + sum(x.nbytes for x in self._cache(past))
        least = _seconds_to_read(nbytes, self.turns)
        note = f"{seconds[OURS] / _COUNT / least:.2f} times a sum of its weights and cache"
        each = {name: total / _COUNT for name, total in seconds.items()}
        return Row(f"a token after {past:,}", each, self.precision.token_limit, note)

    def token_of_a_growing_cache(self, past: int) -> Row:
        """After `token`, which fills the cache."""
        model, cache = aten_mini.runtime.load(self.growing), self._cache(past)

        def grow() -> Any:
            parts = cache
            for token in self.text[past : past + _COUNT]:
                logits, *parts = model(aten_mini.tensor([[token]]), *parts)
            return logits

        names = {
            "decode": self.decoders[OURS],
            "text": self.text,
            "places": range(past, past + _COUNT),
        }
        pair = {OURS: Statement("grow()", {"grow": grow}), "fixed size": Statement(_TOKENS, names)}
        if not np.allclose(*(np.asarray(s.evaluate()) for s in pair.values()), atol=1e-3):
            raise WrongResult("the cache that grows")
        seconds = time_in_turns(pair, self.turns, threaded=True)
        each = {name: total / _COUNT for name, total in seconds.items()}
        return Row(f"a token after {past:,}", each, GROWING_LIMIT)

    def predictions(self) -> dict[str, Any]:
        """The logarithms of each next token's probabilities, through some of Python's manual."""
        text = " ".join(
            " ".join(topics[name] for name in ("execmodel", "objects", "naming")).split()
        )
        tokens = integration.load(self.package).tokenizer.encode(text).ids[:JUDGED_TOKENS]
        return {
            library: aten_mini.tensor(
                np.stack([np.array(decode([token], at)).ravel() for at, token in enumerate(tokens)])
            ).log_softmax(1)
            for library, decode in self.decoders.items()
            if library != "flash"
        }

    def resident_megabytes(self) -> float:
        command = [sys.executable, "-c", _RESIDENT, self.package, self.precision.name or ""]
        return int(subprocess.run(command, check=True, capture_output=True).stdout) / 1e6


def run(settings: Settings) -> Iterator[Table]:
    try:
        import gguf  # noqa: F401
        import llama_cpp  # noqa: F401
        import transformers  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch, transformers and what llama_peer.py names") from error
    aten_mini.set_num_threads(THREADS)
    contest = _Contest(settings, FLOAT32)
    pairs = [(contest.token(past), contest.token_of_a_growing_cache(past)) for past in PASTS]
    static, growing = zip(*pairs, strict=True)
    yield Table("SmolLM2-135M, with a cache of 2,048 tokens", [*static, contest.prompt()])
    yield Table("SmolLM2-135M, with a cache that grows and is passed in and out", list(growing))

    truth, whole = contest.predictions()[OURS], contest.resident_megabytes()
    divergences, memories = [], []
    for precision in LOWER:
        contest = _Contest(settings, precision)
        rows = [*map(contest.token, PASTS), contest.prompt()]
        yield Table(f"SmolLM2-135M in {precision.name}, beside {precision.peer}", rows)
        means = {
            library: float((truth.exp() * (truth - guess)).sum(1).mean())
            for library, guess in contest.predictions().items()
        }
        if precision.name != "bfloat16":  # in which this model was trained
            divergences.append(Row(str(precision.name), means, DIVERGENCE_LIMIT))
        megabytes = {OURS: contest.resident_megabytes(), "float32": whole}
        memories.append(Row(str(precision.name), megabytes, precision.memory_limit))
    yield Table("The mean divergence (KL) from float32's next token", divergences, unit="")
    yield Table("Resident memory after a token, without the cache", memories, unit="MB")
