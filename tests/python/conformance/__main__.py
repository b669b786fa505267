"""Prints the disagreements with PyTorch, grouped by overload."""

import argparse
import collections
import os
import re
import sys

import torch

from .comparison import replay
from .database import DTYPES, ENTRIES
from .exceptions import agreement, explain


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("names", nargs="*", help="regular expressions for whole operator names")
    parser.add_argument("--skip", default="", help="a regular expression for names to leave out")
    parser.add_argument("--dtype", action="append", help="only this dtype; may be repeated")
    parser.add_argument("--examples", type=int, default=2, help="how many to print for a group")
    parser.add_argument("--known", action="store_true", help="print the listed exceptions too")
    parser.add_argument("--trace", action="store_true", help="print each call first, for a crash")
    return parser.parse_args()


def print_groups(disagreements, examples):
    groups = collections.defaultdict(list)
    for disagreement in disagreements:
        groups[disagreement.call.name, disagreement.kind].append(disagreement)
    for (name, kind), group in groups.items():
        dtypes = sorted({str(t).removeprefix("torch.") for d in group for t in d.call.dtypes})
        print(f"{name}: {kind} x{len(group)} [{' '.join(dtypes)}]")
        for disagreement in group[:: -(-len(group) // examples)]:
            print(f"    {str(disagreement.call)[:300]}\n        {disagreement.detail[:200]}")
    sys.stdout.flush()


def main():
    options = parse_options()
    torch.set_num_threads(1)
    dtypes = [getattr(torch, name) for name in options.dtype] if options.dtype else DTYPES

    def trace(call):
        if options.trace:
            os.write(2, f"{call.name}{call}\n".encode())

    tallies, reasons = [], collections.Counter()
    for entry, info in ENTRIES.items():
        name = info.name.rpartition(".")[2]
        is_chosen = any(re.fullmatch(pattern, name) for pattern in options.names or [".*"])
        if is_chosen and not re.fullmatch(options.skip, name):
            tallies.append(replay(entry, dtypes, trace))
            causes = [(d, explain(d)) for d in tallies[-1].disagreements]
            reasons.update(known.reason if known else "UNEXPLAINED" for _, known in causes)
            print_groups([d for d, known in causes if options.known or not known], options.examples)
    for reason, count in reasons.most_common():
        print(f"{count:7} {reason}")
    for as_promised, what in [(False, "agree"), (True, "agree or do as promised")]:
        agreeing, counted = agreement(tallies, as_promised)
        print(f"{agreeing} of {counted} calls {what}: {agreeing / max(counted, 1):.3%}")
    return 1 if reasons["UNEXPLAINED"] else 0


sys.exit(main())
