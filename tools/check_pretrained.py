"""Checks three pretrained models from Hugging Face against PyTorch, as exported and decomposed.

It needs the packages of requirements-dev.txt, and downloads about 550 MB once.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
import transformers

import aten_mini

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
import model_zoo

TOLERANCE = 1e-4
SENTENCES = ["The ferry leaves at dawn.", "Nobody had told the lighthouse keeper about the storm."]


def _text_case(name: str, model: torch.nn.Module) -> model_zoo.Case:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokens = tokenizer(SENTENCES, padding=True, return_tensors="pt")
    return replace(model_zoo.text_case(model), inputs=(tokens.input_ids, tokens.attention_mask))


def minilm() -> model_zoo.Case:
    name = "sentence-transformers/all-MiniLM-L6-v2"
    return _text_case(name, transformers.AutoModel.from_pretrained(name))


def distilgpt2() -> model_zoo.Case:
    name = "distilbert/distilgpt2"
    model = transformers.AutoModelForCausalLM.from_pretrained(name, attn_implementation="eager")
    return _text_case(name, model)


def resnet50() -> model_zoo.Case:
    model = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    return model_zoo.fixed_case(model_zoo.Logits(model), (1, 3, 224, 224))


def errors(case: model_zoo.Case) -> Iterator[tuple[str, float]]:
    """The largest relative error over the case's inputs, for each form of the export."""
    calls = [case.inputs, *case.other_inputs]
    with torch.no_grad():
        expected = [case.module(*inputs) for inputs in calls]
    program = case.export()
    for form in ("as exported", "decomposed"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.pt2"
            torch.export.save(
                program.run_decompositions() if form == "decomposed" else program, path
            )
            model = aten_mini.runtime.load(path)
            results = [model(*inputs) for inputs in calls]
        yield form, max(map(model_zoo.relative_error, results, expected))


def main() -> int:
    makers = {make.__name__: make for make in (minilm, distilgpt2, resnet50)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"of {', '.join(makers)}; all")
    names = parser.parse_args().models or list(makers)
    if not set(names) <= set(makers):
        parser.error(f"choose from {', '.join(makers)}")
    passed = True
    for name in names:
        torch.manual_seed(0)
        for form, error in errors(makers[name]()):
            verdict = "ok" if error <= TOLERANCE else "TOO LARGE"
            print(f"{name}, {form}: relative error {error:.1e}, {verdict}", flush=True)
            passed &= error <= TOLERANCE
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
