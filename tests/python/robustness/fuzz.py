"""python -m robustness.fuzz TARGET FOLDER [libFuzzer's flags]: fuzzing that coverage guides.

A target has `seeds(random)`, which yields bytes, and `fuzz(data)`. It may have a `mutate(random,
data)` that knows the format; where that gives None, libFuzzer changes bytes. See docs/testing.md.
"""

import argparse
import hashlib
import importlib
import sys
import warnings
from pathlib import Path
from random import Random

import atheris

from . import PARSERS


def mutator_for(target):
    def mutator(data, max_size, seed):
        random = Random(seed)
        if hasattr(target, "mutate") and random.random() < 0.9:
            changed = target.mutate(random, data)
            if changed is not None and len(changed) <= max_size:
                return changed
        return atheris.Mutate(data, max_size)

    return mutator


def main():
    parser = argparse.ArgumentParser(prog="python -m robustness.fuzz", allow_abbrev=False)
    parser.add_argument("target", choices=PARSERS)
    parser.add_argument("folder", type=Path, help="for the corpus and findings; or one finding")
    parser.add_argument("--models", type=Path, help="a folder with more .pt2 files to start from")
    options, flags = parser.parse_known_args()
    with atheris.instrument_imports(include=["aten_mini", "codegen"]):
        target = importlib.import_module(f"{__package__}.{options.target}")
    importlib.import_module("aten_mini").set_num_threads(1)
    warnings.simplefilter("ignore")

    inputs = options.folder
    if not inputs.is_file():
        inputs = options.folder / "corpus"
        inputs.mkdir(parents=True, exist_ok=True)
        seeds = [] if any(inputs.iterdir()) else list(target.seeds(Random(0)))
        if options.models:
            seeds += target.seeds_from(sorted(options.models.rglob("*.pt2")))
        for seed in seeds:
            (inputs / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    # The library turns a refused allocation into an error, so a large one is no finding.
    defaults = [
        f"-artifact_prefix={options.folder}/",
        "-timeout=60",
        f"-malloc_limit_mb={2**31 - 1}",
    ]
    arguments = [sys.argv[0], *defaults, f"-max_len={target.MAX_BYTES}", *flags, str(inputs)]
    atheris.Setup(arguments, target.fuzz, custom_mutator=mutator_for(target))
    atheris.Fuzz()


main()
