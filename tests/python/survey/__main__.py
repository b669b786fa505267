"""Prints each case that does not run, and a table of all."""

import argparse
import collections
import logging
import multiprocessing
import re
import resource
import sys
import tempfile
from pathlib import Path

import torch

from . import trial
from .case import Example
from .suites import SUITES

_MOST_SECONDS = 120
_MOST_BYTES = 8 << 30


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m survey", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {', '.join(SUITES)}")
    parser.add_argument("--only", default=".*", help="a regular expression for the cases' names")
    parser.add_argument("--cache", type=Path, help="keeps the files and PyTorch's results")
    return parser.parse_args()


def in_child(function, *args):
    """None if it crashes or takes too long."""

    def serve():
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (_MOST_SECONDS, _MOST_SECONDS))
        sender.send(function(*args))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=serve)
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        child.join()


def survey(cases, folder):
    folder.mkdir(parents=True, exist_ok=True)
    counts = collections.Counter()
    for name, examples in cases.items():
        path = folder / f"{name}.pt2"
        if not path.with_suffix(".expected").exists():
            torch.save(None, path.with_suffix(".expected"))  # which stands if PyTorch crashes
            in_child(trial.prepare, examples, path)
        verdict, reason = in_child(trial.judge, path) or ("wrong", "it crashed")
        counts[verdict] += 1
        if verdict in ("refused", "wrong"):
            print(f"{folder.name} {name}: {verdict}: {' '.join(reason.split())[:300]}", flush=True)
    return counts


def main():
    options = parse_options()
    torch.set_num_threads(1)
    logging.disable(logging.CRITICAL)
    rows, is_met = [], True
    with tempfile.TemporaryDirectory() as scratch:
        # The children then find the exporter imported.
        warm_up = Example(torch.nn.Linear(2, 2), (torch.ones(2),))
        trial.prepare(lambda: [warm_up], Path(scratch, "warm-up.pt2"))
        for suite in options.suites or SUITES:
            title, cases, share = SUITES[suite]
            chosen = {name: c for name, c in cases().items() if re.fullmatch(options.only, name)}
            counts = survey(chosen, (options.cache or Path(scratch)) / suite)
            total = counts.total() - counts[trial.NOT_COUNTED]
            is_met &= counts["runs"] >= share * total and not counts["wrong"]
            figures = f"{counts['runs']} of {total} | {counts['runs'] / max(total, 1):.1%}"
            rows.append(f"| {title} | {figures} | {counts['wrong']} |")
    print("\n| Suite | Run | Share | Wrong |\n|---|---:|---:|---:|", *rows, sep="\n")
    return 0 if is_met else 1


sys.exit(main())
