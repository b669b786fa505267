"""Exported models on CUDA, beside PyTorch's eager mode on the same GPU. The weights are seeded."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from exported import cached
from harness import OURS, Row, Settings, Statement, Table, WrongResult

import aten_mini
from aten_mini.integrations import transformers as integration

from .cuda import find_torch, time_on_device

PAST, CACHE = 128, 2048
SMOLLM2 = {"vocab_size": 49152, "hidden_size": 576, "intermediate_size": 1536}
SMOLLM2 |= {"num_hidden_layers": 30, "num_attention_heads": 9, "num_key_value_heads": 3}


def _compare(name: str, ours: Any, theirs: Any, limit: float, settings: Settings) -> Row:
    import model_zoo
    import torch

    with torch.no_grad():
        expected = theirs()
        error = model_zoo.relative_error(ours().float().cpu().numpy(), expected.float().cpu())
        # By default, PyTorch's convolutions round to TF32.
        if not error <= (1e-2 if expected.dtype is torch.float32 else 0.1):
            raise WrongResult(f"{name} differs from PyTorch's result by {error:.1e}")
        statements = {
            OURS: Statement("run()", {"lib": aten_mini, "run": ours}),
            "PyTorch": Statement("run()", {"lib": torch, "run": theirs}),
        }
        return Row(name, time_on_device(statements, 20, settings.turns), limit)


def _time_module(name: str, module: Any, inputs: Any, limit: float, settings: Settings) -> Row:
    import torch

    def export(path: Path) -> None:
        torch.export.save(torch.export.export(module, inputs), path)

    model = aten_mini.runtime.load(
        cached(settings.build_dir / f"cuda/{name}.pt2", export), device="cuda"
    )
    ours, theirs = [aten_mini.from_dlpack(x).cuda() for x in inputs], [x.cuda() for x in inputs]
    module.cuda()
    return _compare(name, lambda: model(*ours), lambda: module(*theirs), limit, settings)


def _time_token(settings: Settings) -> Row:
    import tokenizers
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.LlamaConfig(**SMOLLM2, tie_word_embeddings=True)
    module = transformers.LlamaForCausalLM(config).eval()
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, "?"))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words)
    folder = cached(
        settings.build_dir / "cuda/smollm2",
        lambda path: integration.export(module, path, max_length=CACHE, tokenizer=tokenizer),
    )
    decoder = aten_mini.runtime.load_package(folder, device="cuda")["decoder"]
    text = torch.randint(config.vocab_size, (1, PAST + 1))
    decoder(text[:, :PAST], torch.tensor(0))
    token, position = (
        aten_mini.from_dlpack(x).cuda() for x in (text[:, PAST:], torch.tensor(PAST))
    )
    text = text.cuda()
    with torch.no_grad():
        cache = module.cuda()(text[:, :PAST]).past_key_values

    def theirs() -> Any:
        logits = module(text[:, PAST:], past_key_values=cache).logits[0, -1]
        cache.crop(-1)
        return logits

    return _compare(
        f"a token of SmolLM2-135M after {PAST}",
        lambda: decoder(token, position),
        theirs,
        0.3,
        settings,
    )


def run(settings: Settings) -> Iterator[Table]:
    torch = find_torch()
    import model_zoo
    import transformers

    rows = []
    for name, limit in (("minilm", 0.3), ("resnet50", 0.7)):
        case = model_zoo.make(name)
        rows.append(_time_module(name, case.module, case.inputs, limit, settings))
    torch.manual_seed(0)
    bert = model_zoo.FirstOutput(transformers.BertModel(transformers.BertConfig())).eval()
    batch = torch.randint(30000, (32, 128)), torch.ones(32, 128, dtype=torch.int64)
    rows.append(_time_module("bert_base_32x128_bfloat16", bert.bfloat16(), batch, 1.0, settings))
    yield Table(f"{torch.cuda.get_device_name()}: models", [*rows, _time_token(settings)])
