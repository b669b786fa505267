"""python -m random_models --count N --seed S [--cache FOLDER], from tests/python."""

import argparse
import sys
from pathlib import Path

import torch

from .cases import get_case
from .comparison import find_fault


def main():
    parser = argparse.ArgumentParser(prog="python -m random_models")
    parser.add_argument("--count", type=int, default=100, help="how many models to try")
    parser.add_argument("--seed", type=int, default=0, help="that of the first; the rest follow")
    parser.add_argument("--cache", type=Path, help="keeps the files and PyTorch's results")
    options = parser.parse_args()
    torch.set_num_threads(1)
    faults = 0
    for seed in range(options.seed, options.seed + options.count):
        case = get_case(seed, options.cache)
        if fault := find_fault(case, seed):
            faults += 1
            print(f"seed {seed}: {fault}\n{case['description']}\n", flush=True)
    print(f"{options.count} models, {faults} with faults")
    return faults > 0


sys.exit(main())
