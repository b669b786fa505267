"""The cost of a call from C++: builds and runs `benchmarks/cpp` against the installed package."""

import importlib.util
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Row, Settings, Table, Unavailable, WrongResult

LIMITS = {"at::cpu::add_out": 0.08, "at::add": 0.1}


def output_of(*command: str | Path, failure: type[Exception] = Unavailable) -> str:
    try:
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise Unavailable(str(error)) from error
    if result.returncode != 0:
        raise failure((result.stdout[-2000:] + result.stderr[-2000:]).strip())
    return result.stdout


def build(folder: Path) -> Path:
    torch = importlib.util.find_spec("torch")
    if torch is None or torch.origin is None:
        raise Unavailable("it needs PyTorch, whose wheel holds libtorch")
    package = output_of(sys.executable, "-m", "aten_mini", "--cmake-dir").strip()
    source = Path(__file__).parents[1] / "cpp"
    options = [f"-Daten_mini_DIR={package}", f"-DTORCH_ROOT={Path(torch.origin).parent}"]
    output_of("cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Release", *options)
    output_of("cmake", "--build", folder, "--parallel")
    return folder / "call_benchmark"


def run(settings: Settings) -> Iterator[Table]:
    report = output_of(
        build(settings.build_dir),
        "--benchmark_format=json",
        f"--benchmark_repetitions={settings.turns}",
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_min_time=0.1",
        failure=WrongResult,
    )
    best: dict[str, dict[str, float]] = {call: {} for call in LIMITS}
    for entry in sorted(json.loads(report)["benchmarks"], key=lambda entry: entry["name"]):
        if entry["run_type"] == "iteration":
            call, _, library = entry["name"].partition("/")
            seconds = entry["real_time"] * 1e-9
            best[call][library] = min(seconds, best[call].get(library, seconds))
    yield Table("Calls from C++ on four floats", [Row(c, best[c], LIMITS[c]) for c in LIMITS])
