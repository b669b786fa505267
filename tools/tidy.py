"""Runs clang-tidy on every hand-written C++ source, and remembers which ones passed.

A file that the build does not compile by itself (an example, a member of a unity build) gets the
flags that all files share. A file is checked again only if its preprocessed text, the checks or the
tool changed.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "aten_mini" / "tidy"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def shared_flags(build: Path, folders: list[str]) -> list[str]:
    """The include folders and definitions of all targets together."""
    flags: dict[str, None] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        for before, word in zip(["", *words], words, strict=False):
            if before == "-isystem":
                flags[f"-isystem{word}"] = None
            elif word.startswith("-I") or word.startswith("-DATEN_MINI"):
                flags[word] = None
    versions = ['-DAT_VERSION=""', '-DAT_KERNELS_DIGEST=""']
    return ["-std=c++20", *flags, *versions, *(f"-isystem{folder}" for folder in folders)]


def check(source: str, flags: list[str], salt: str) -> str:
    """The complaints about one file."""
    command = [os.environ.get("CXX", "c++"), *flags, "-E", "-P", "-C", source]
    text = subprocess.run(command, capture_output=True, cwd=ROOT, check=False).stdout
    stamp = PASSED / hashlib.sha256((salt + source).encode() + text).hexdigest()
    if text and stamp.exists():
        return ""
    command = ["clang-tidy", "--quiet", source, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=False)
    if result.returncode != 0:
        return result.stdout or result.stderr
    stamp.touch()
    return ""


def main(build: Path, sources: list[str]) -> int:
    # The example's generated headers, and the peer of the C++ benchmark.
    example = build / "tidy"
    generator = [sys.executable, "-m", "codegen", "--namespace", "myops", "--output", str(example)]
    yaml = ROOT / "examples/custom_operators/operators.yaml"
    subprocess.run([*generator, str(yaml)], check=True, cwd=ROOT / "tools")
    torch = output_of(sys.executable, "-c", "import torch; print(torch.__path__[0])").strip()
    flags = shared_flags(build, [str(example), f"{torch}/include"])

    salt = output_of("clang-tidy", "--version") + (ROOT / ".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)
    sources = sources or output_of("git", "ls-files", "*.cpp").split()
    failures = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for complaints in pool.map(lambda source: check(source, flags, salt), sources):
            print(complaints, end="", flush=True)
            failures += bool(complaints)
    print(f"clang-tidy: {failures} of {len(sources)} files have complaints")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
