"""Checks pretrained models from Hugging Face against PyTorch: the results of three, as exported
and decomposed, and the greedy tokens of four. It also prints how far each `precision` moves the
results of those three.

It needs the packages of requirements-dev.txt, and downloads about 1.3 GB once.
"""

import argparse
import sys
import tempfile
import wave
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers

import aten_mini
from aten_mini.integrations import transformers as integration

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
import model_zoo

TOLERANCE = 1e-4
SENTENCES = ["The ferry leaves at dawn.", "Nobody had told the lighthouse keeper about the storm."]
PROMPTS = [*SENTENCES, "Translate to German: " + " ".join(SENTENCES * 8)]
NEW_TOKENS = 40
GENERATORS = {
    "smollm2": ("HuggingFaceTB/SmolLM2-135M-Instruct", transformers.AutoModelForCausalLM),
    "distilgpt2": ("distilbert/distilgpt2", transformers.AutoModelForCausalLM),
    "flan-t5": ("google/flan-t5-small", transformers.AutoModelForSeq2SeqLM),
    "whisper": ("openai/whisper-tiny", transformers.AutoModelForSpeechSeq2Seq),
}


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


def distances(case: model_zoo.Case) -> Iterator[tuple[str, float]]:
    """For each precision, the norm of the difference from PyTorch's result, relative to that."""
    with torch.no_grad():
        expected = case.module(*case.inputs)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.pt2"
        torch.export.save(case.export(), path)
        for precision in ("bfloat16", "int8", "int4"):
            result = aten_mini.runtime.load(path, precision=precision)(*case.inputs)
            yield precision, float((torch.from_dlpack(result) - expected).norm() / expected.norm())


def sound(path: Path | None) -> torch.Tensor:
    """The samples of a file, or else three seconds of a hum that rises and falls."""
    if path is None:
        time = torch.arange(48000) / 16000
        phase = 2 * torch.pi * (140 * time + 12 * (3 * time).sin())
        return sum((n * phase).sin() / n for n in range(1, 12)) * (4 * time).sin().square() / 4
    with wave.open(str(path)) as file:
        if file.getparams()[:3] != (1, 2, 16000):
            raise SystemExit(f"{path} must have one channel of 16 bits at 16000 Hz")
        frames = bytearray(file.readframes(file.getnframes()))
    return torch.frombuffer(frames, dtype=torch.int16) / 32768


def generations(name: str, audio: Path | None) -> Iterator[tuple[str, bool]]:
    """Our text for each prompt, and whether its tokens are those of transformers."""
    hub_name, reader = GENERATORS[name]
    model = reader.from_pretrained(hub_name, dtype=torch.float32)
    processor = transformers.AutoProcessor.from_pretrained(hub_name)
    with tempfile.TemporaryDirectory() as folder:
        ours = integration.load(integration.export(hub_name, folder))
    prompts: list[Any] = [sound(audio).numpy()] if ours.sampling_rate else PROMPTS
    for prompt in prompts:
        rate = {"sampling_rate": ours.sampling_rate} if ours.sampling_rate else {}
        inputs = processor(prompt, return_tensors="pt", **rate)
        expected = (
            model.generate(
                **inputs, max_new_tokens=NEW_TOKENS, do_sample=False, return_dict_in_generate=True
            )
            .sequences[0]
            .tolist()
        )
        # What the decoder was given comes first: the prompt, or else special tokens.
        given = (
            4
            if ours.sampling_rate
            else 1
            if model.config.is_encoder_decoder
            else inputs.input_ids.shape[1]
        )
        stream = ours.generate(prompt, max_new_tokens=NEW_TOKENS)
        yield "".join(stream), stream.tokens == expected[given:]


def main() -> int:
    makers = {make.__name__: make for make in (minilm, distilgpt2, resnet50)}
    known = list(dict.fromkeys([*makers, *GENERATORS]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"of {', '.join(known)}; all")
    parser.add_argument("--audio", type=Path, metavar="FILE", help="speech for Whisper, as .wav")
    arguments = parser.parse_args()
    if not set(arguments.models) <= set(known):
        parser.error(f"choose from {', '.join(known)}")
    passed = True
    for name in arguments.models or known:
        torch.manual_seed(0)
        case = makers[name]() if name in makers else None
        for form, error in errors(case) if case else ():
            verdict = "ok" if error <= TOLERANCE else "TOO LARGE"
            print(f"{name}, {form}: relative error {error:.1e}, {verdict}", flush=True)
            passed &= error <= TOLERANCE
        for precision, distance in distances(case) if case else ():
            print(f"{name}, in {precision}: {distance:.2%} from float32", flush=True)
        for text, is_equal in generations(name, arguments.audio) if name in GENERATORS else ():
            print(f"{name}: {'the same' if is_equal else 'OTHER'} tokens: {text!r}", flush=True)
            passed &= is_equal
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
