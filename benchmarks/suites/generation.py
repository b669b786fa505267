"""SmolLM2-135M in float32 on two threads, beside llama.cpp. It downloads the model once.

llama.cpp keeps its cache in float16, and its better time with and without flash attention counts.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
TOKEN_LIMIT, PROMPT_LIMIT, GROWING_LIMIT = 1.0, 0.8, 1.25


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
    def __init__(self, settings: Settings) -> None:
        package, growing, gguf = _files(settings.build_dir / "models")
        self.turns = settings.turns
        self.static = aten_mini.runtime.load_package(package)["decoder"]
        self.growing = aten_mini.runtime.load(growing)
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
        if any(np.abs(ours - logits).max() > 0.02 * np.abs(ours).max() for logits in theirs):
            raise WrongResult(text)
        seconds = time_in_turns(statements, self.turns, threaded=True)
        return {OURS: seconds[OURS], LLAMA_CPP: min(seconds[LLAMA_CPP], seconds["flash"])}

    def prompt(self) -> Row:
        lengths = (121, 134, 126, 131)
        seconds = self._race("[decode(text[:n], 0) for n in lengths][-1]", lengths=lengths)
        each = {library: total / len(lengths) for library, total in seconds.items()}
        return Row("a prompt of about 128 tokens, at a new length", each, PROMPT_LIMIT)

    def token(self, past: int) -> tuple[Row, Row]:
        """With a cache of fixed size, and with one that grows."""
        for decode in self.decoders.values():
            for start in range(0, past, 128):
                decode(self.text[start : start + 128], start)
        count = 16
        text = "[decode(text[at : at + 1], at) for at in places][-1]"
        seconds = self._race(text, places=range(past, past + count))
        state = self.static.state()
        names = itertools.product(range(len(state) // 2), ("keys", "values"))
        cache = [state[f"{part}_{index}"][:, :, :past].clone() for index, part in names]
        least = _seconds_to_read(self.weight_bytes + sum(x.nbytes for x in cache), self.turns)
        note = f"{seconds[OURS] / count / least:.2f} times a sum of its weights and cache"

        def grow() -> Any:
            parts = cache
            for token in self.text[past : past + count]:
                logits, *parts = self.growing(aten_mini.tensor([[token]]), *parts)
            return logits

        names = {
            "decode": self.decoders[OURS],
            "text": self.text,
            "places": range(past, past + count),
        }
        pair = {OURS: Statement("grow()", {"grow": grow}), "fixed size": Statement(text, names)}
        pair[OURS].check(np.asarray(pair["fixed size"].evaluate()), values=False)
        if not np.allclose(*(np.asarray(s.evaluate()) for s in pair.values()), atol=1e-3):
            raise WrongResult("the cache that grows")
        growing = time_in_turns(pair, self.turns, threaded=True)
        title = f"a token after {past:,}"
        return (
            Row(title, {name: t / count for name, t in seconds.items()}, TOKEN_LIMIT, note),
            Row(title, {name: t / count for name, t in growing.items()}, GROWING_LIMIT),
        )


def run(settings: Settings) -> Iterator[Table]:
    try:
        import gguf  # noqa: F401
        import llama_cpp  # noqa: F401
        import transformers  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch, transformers and what llama_peer.py names") from error
    aten_mini.set_num_threads(THREADS)
    contest = _Contest(settings)
    static, growing = zip(*map(contest.token, PASTS), strict=True)
    yield Table("SmolLM2-135M, with a cache of 2,048 tokens", [*static, contest.prompt()])
    yield Table("SmolLM2-135M, with a cache that grows and is passed in and out", list(growing))
