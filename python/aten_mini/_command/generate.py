"""stream text from a package that aten_mini.integrations.transformers wrote"""

from __future__ import annotations

import argparse
import sys
import time
import wave
from pathlib import Path
from typing import Any

from .. import _C
from .._construction import frombuffer
from . import progress
from .text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", type=Path, help="its folder")
    parser.add_argument("prompt", help="a text; for a model of speech, a .wav file")
    parser.add_argument("-n", "--max-new-tokens", type=int, default=256, metavar="N")
    parser.add_argument("--temperature", type=float, metavar="T", help="sample, and not greedily")
    parser.add_argument("--top-k", type=int, metavar="K", help="sample from the K likeliest")
    parser.add_argument("--top-p", type=float, metavar="P", help="sample from a share P")
    parser.add_argument("--seed", type=int)
    parser.add_argument(
        "--stop", action="append", default=[], metavar="TOKEN", help="also end at this token"
    )
    parser.add_argument("--chat", action="store_true", help="the prompt is a user's message")
    parser.add_argument("--language", metavar="CODE", help="that of the speech, such as en")
    parser.add_argument("--threads", type=int, metavar="N")


def _read_audio(path: str, rate: int) -> _C.Tensor:
    wanted = f"{path!r} must be a .wav file of 16-bit samples at {rate} Hz"
    try:
        with wave.open(path) as file:
            if (file.getsampwidth(), file.getframerate()) != (2, rate):
                got = f"{8 * file.getsampwidth()} bits at {file.getframerate()} Hz"
                raise ValueError(f"{wanted}, got {got}")
            channels, frames = file.getnchannels(), file.readframes(file.getnframes())
    except (wave.Error, EOFError) as error:
        raise ValueError(f"{wanted}: {str(error) or 'it is cut short'}") from None
    count = len(frames) // (2 * channels)
    if count == 0:
        raise ValueError(f"{path!r} has no samples")
    samples = frombuffer(bytearray(frames), dtype=_C.int16, count=count * channels)
    return samples.view(count, channels).float().mean(1) / 32768


def main(arguments: argparse.Namespace) -> None:
    from ..integrations import transformers

    options = {
        name: getattr(arguments, name) for name in ("precision", "device", "threads", "cache_dir")
    }
    with progress.of_loading(arguments.package):
        model = transformers.load(arguments.package, **options)
    prompt: Any = arguments.prompt
    if model.sampling_rate is not None:
        prompt = _read_audio(prompt, model.sampling_rate)
    names = ("max_new_tokens", "temperature", "top_k", "top_p", "seed", "chat", "language")
    settings = {name: getattr(arguments, name) for name in names}
    stream = model.generate(prompt, stop_tokens=arguments.stop, **settings)

    # The time to the first piece is mostly the prompt's, and so stands apart.
    start = first = time.perf_counter()
    early = 0
    try:
        for piece in stream:
            if not early:
                first, early = time.perf_counter(), len(stream.tokens)
            # A model's text must not steer the terminal.
            print("".join(c if c in "\n\t" else printable(c) for c in piece), end="", flush=True)
    finally:
        print(flush=True)
    end, count = time.perf_counter(), len(stream.tokens)
    rate = (count - early) / (end - first) if count > early else count / (end - start)
    print(
        f"{count} tokens, the first after {first - start:.2f} s; {rate:.1f} tokens a second",
        file=sys.stderr,
    )
