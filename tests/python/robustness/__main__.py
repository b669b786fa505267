"""python -m robustness [TARGET] --calls N --seed S, from tests/python."""

import argparse
import importlib
import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "tools"))

from . import TARGETS
from .supervisor import EPISODE, supervise


def main():
    parser = argparse.ArgumentParser(prog="python -m robustness")
    parser.add_argument("target", nargs="?", default="calls", choices=TARGETS)
    parser.add_argument("--calls", type=int, default=10_000, help="how many trials to make")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--episode", type=int, help="repeat only the episode of a finding")
    options = parser.parse_args()
    episodes = range(-(-options.calls // EPISODE))
    if options.episode is not None:
        episodes = [options.episode]
    target = importlib.import_module(f"{__package__}.{options.target}").trials
    counts, findings = supervise(target, options.seed, episodes)
    # The shortest of each kind.
    kinds = {
        (re.sub(r"[-\d, ]+", "", what), description.partition(".")[0]): (episode, what, description)
        for episode, what, description in sorted(findings, key=lambda found: -len(found[2]))
    }
    for episode, what, description in sorted(kinds.values()):
        print(f"episode {episode}: {what!r}\n  {description}")
    print(*(f"{count} {outcome}" for outcome, count in sorted(counts.items())), sep=", ", end="; ")
    print(f"{len(findings)} findings")
    return bool(findings)


sys.exit(main())
